"""One conversation, as each application writes it. `said` is by Reviewer, and `reply` by Second Speaker."""

import json
import zipfile
from email.message import EmailMessage

OTHER = "Second Speaker"
CONSENT = "Agreed by mail to have their reviews written down."


def slack_dir(root, said, reply):
    users = [
        {"id": "U01", "name": "rev", "profile": {"real_name": "Reviewer", "email": "reviewer@example.com"}},
        {"id": "U02", "name": "second", "real_name": OTHER, "profile": {}},
    ]
    thread = {"type": "message", "thread_ts": "1743670000.000100"}
    days = {
        "2025-04-03": [
            {**thread, "user": "U02", "text": reply, "ts": "1743670000.000100", "reply_count": 1},
            {"subtype": "channel_join", "user": "U01", "text": "<@U01> has joined", "ts": "1743670001.000100"},
            {"subtype": "bot_message", "bot_id": "B1", "text": reply, "ts": "1743670002.000100"},
        ],
        "2025-04-04": [
            {**thread, "user": "U01", "text": f"&gt; {reply}\n{said.replace('&', '&amp;')}", "ts": "1743760000.000200"}
        ],
    }
    (root / "slack" / "dev").mkdir(parents=True)
    (root / "slack" / "users.json").write_text(json.dumps(users))
    for day, messages in days.items():
        (root / "slack" / "dev" / f"{day}.json").write_text(json.dumps(messages, indent=4))
    return root / "slack"


def slack_zip(root, said, reply):
    directory = slack_dir(root, said, reply)
    with zipfile.ZipFile(root / "slack.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for file in directory.rglob("*.json"):
            archive.write(file, file.relative_to(directory))
    return root / "slack.zip"


def feishu_json(root, said, reply):
    messages = [
        {"sender_name": OTHER, "content": reply, "timestamp": "2025-04-04 09:00:00"},
        {"sender": {"name": "Reviewer"}, "content": [{"text": said}], "create_time": 1743760000000},
    ]
    return write(root / "chat.json", json.dumps({"messages": messages}, ensure_ascii=False))


def feishu_text(root, said, reply):
    return write(root / "chat.txt", f"2025-04-04 09:00 {OTHER}：{reply}\n2025/4/4 09:01:30 Reviewer: {said}\n")


def whatsapp_ios(root, said, reply):
    return write(
        root / "_chat.txt",
        "[4/4/25, 8:59:00\u202fAM] Reviewer: \u200eMessages and calls are end-to-end encrypted.\r\n"
        f"[4/4/25, 9:01:00\u202fAM] Reviewer: {said} \u200e<This message was edited>\r\n"
        "\u200e[4/4/25, 9:02:00\u202fAM] Reviewer: \u200eimage omitted\r\n"
        f"[4/13/25, 9:00:00\u202fPM] ~\u202f{OTHER}: Hello\r\n{reply}\r\n",
    )


def whatsapp_android(root, said, reply):
    return write(
        root / "WhatsApp Chat with Team.txt",
        f"04.04.2025, 08:59 - {OTHER} created this group\n04.04.2025, 09:01 - Reviewer: {said}\n"
        f"04.04.2025, 09:02 - Reviewer: <Media omitted>\n13.04.2025, 21:00 - {OTHER}: {reply}\n",
    )


def mail(sender, text, subtype="plain"):
    message = EmailMessage()
    message["From"], message["To"] = sender, f"{OTHER} <second@example.com>"
    message["Date"] = "Fri, 04 Apr 2025 09:01:00 +0200"
    message.set_content(text, subtype=subtype, cte="base64" if subtype == "html" else "quoted-printable")
    message.add_attachment("Attached words.", filename="notes.txt")
    return message.as_string()


def mbox(root, said, reply):
    answer = (
        f"On Fri, 4 Apr 2025 at 09:00, {OTHER} <second@example.com>\nwrote:\n> {reply}\n\n{said}\n\n-- \nA signature\n"
    )
    mails = [mail(f"{OTHER} <second@example.com>", reply), mail("Reviewer <reviewer@example.com>", answer)]
    return write(root / "inbox.mbox", "".join(f"From MAILER-DAEMON Fri Apr  4 09:01:00 2025\n{m}\n" for m in mails))


def eml(root, said, reply):
    html = f"<style>p {{}}</style><p>{said.replace('&', '&amp;')}</p><blockquote><div>{reply}</div></blockquote>"
    return write(root / "reply.eml", mail("Reviewer <reviewer@example.com>", html, "html"))


def vtt(root, said, reply):
    start, rest = said.split(" ", 1)
    return write(
        root / "meeting.vtt",
        f"WEBVTT\n\nNOTE recorded\n\nc-1\n00:01.000 --> 00:02.000\n<v {OTHER}>{reply}</v>\n<v Reviewer>{start}</v>\n\n"
        f"00:00:02.000 --> 00:00:09.000 align:start\n<v.loud Reviewer>{rest}</v>\n",
    )


def srt(root, said, reply):
    start, rest = said.split(" ", 1)
    cues = (f"{OTHER}: {reply}", f"Reviewer: {start}", rest)
    text = "".join(f"{n}\r\n00:00:0{n},000 --> 00:00:0{n},900\r\n{cue}\r\n\r\n" for n, cue in enumerate(cues, 1))
    return write(root / "meeting.srt", text)


def document(root, said, reply):
    return write(root / "notes.md", f"---\nauthor: Reviewer\n---\n\n# Notes\n\n> {reply}\n\n{said}\n")


def review(number, body, login="Reviewer", hunk="@@ -1 +1 @@\n+requests.get(url)"):
    return {
        "id": number,
        "pull_request_url": "https://example.com/pulls/1",
        "diff_hunk": hunk,
        "path": "app.py",
        "user": {"login": login},
        "body": body,
        "created_at": "2025-04-04T09:01:00Z",
    }


def reviews(root, said, reply):
    pages = [[review(1, reply, "second-speaker")], [review(2, f"> {reply}\r\n\r\n{said}")]]
    return write(root / "comments.json", "".join(map(json.dumps, pages)))


def write(file, text):
    file.write_bytes(text.encode())
    return file


EXPORTS = (
    *(slack_dir, slack_zip, feishu_json, feishu_text, whatsapp_ios, whatsapp_android),
    *(mbox, eml, vtt, srt, document, reviews),
)
