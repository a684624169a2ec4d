# Words by which `review` tells a rewording from a change of meaning. Inflections are worked out.

# Patterns that are rewritten before anything else is read, so that one form stands for many.
phrases:
  ' not exist': (?:(?<=\bi[sf] )|(?<=\bare )|(?<=\bwhen ))(?:missing|absent)\b|不存在
  '403': \b403\W{1,3}forbidden\b
  ' not ': \b(?:un(?=available|reachable|clear|certain|sure|set\b|known|specified|supported|able\b)|in(?=sufficient|correct|complete|consistent|active)|none|neither|nothing)|无法
  ' if no ': (?:如果|若)(?:没有|未|无|不)
  ' never ': \b(?:under|in) no circumstances?\b|\bat no (?:time|point)\b|\bon no account\b
  ' ensure ': \b(?:make|be) (?:sure|certain)\b|确保|保证
  ' must ': \b(?:ha(?:ve|s)|needs?|(?:is|are) required) to\b|必须|务必|一定要
  ' should ': \bought to\b|应该|应当
  ' optionally ': \bif (?:you (?:like|want|wish|prefer)|desired)\b|\byou can(?![\w']| not| only)|\(optional\)|^optional:|可选|(?<!不)可以
  ' if ': \b(?:in case|in the event|provided that|as long as|so long as)\b|如果|假如|倘若|若(?!干)
  ' before ': \b(?:prior to|ahead of)\b
  ' after ': ^following(?= (?:a|an|any|each|every|the) )|\bas soon as\b
  ' only ': \b(?:solely|exclusively|at most|no more than)\b|只有|只能|仅当|仅限|[只仅]
  ' always ': \b(?:every time|at all times|in all cases)\b|始终|总是
  ' to ': \b(?:in order|so as) to\b
  ' or ': 或者?
  ' and ': \b(?:as well as|along with|together with)\b|以及|并且|(?<![合归])并(?![发行])|(?<![参涉])[与及](?!时)|[和且]
  ' manually ': \bby hand\b
  ' find ': \b(?:look(?:s|ing)? (?:for|up)|check(?:s|ing)? for|(?:work|figure|find) out)\b
  ' review ': \b(?:look(?:s|ing)? (?:in|at|over|through)|(?:go|run|walk) (?:through|over))\b
  ' continue ': \b(?:go(?:ing)? ahead|mov(?:e|ing) on|carry(?:ing)? on)\b
  ' perform ': \bcarry out\b
  ' use ': \bmake use of\b
  ' skip ': \b(?:leave out|ignor(?:e|es|ing)|disregard)\b|忽略|忽视
  ' remove ': \bget rid of\b
  ' enable ': \b(?:turn|switch) on\b
  ' disable ': \b(?:turn|switch) off\b
  ' configure ': \bset ?up\b
  ' backup ': \bback(?:s|ed|ing)? (?:it |them )?up\b
  ' rollback ': \broll(?:s|ed|ing)? (?:it |them )?back\b
  ' approval ': \bsign[- ]off\b
  ' login ': \b(?:log|sign)(?:ged|ed)?[ -]in\b
  ' immediately ': \b(?:promptly|right away|straight away)\b
  ' prevent ': (?<!try )\bto avoid\b|(?:(?<=[，,])|以|为了?|从而)避免|以免
  ' initial ': (?<=\bthe )first\b
  ' instead of ': \b(?:rather than|in place of)\b|而不是|而非
  ' ': \b(?:for (?:example|instance)|such as|e\.g\.|i\.e\.|and so on|etc\b\.?)|例如|比如

numbers: two three four five six seven eight nine ten

# They add nothing to what a sentence demands. Words of negation, force and order are read before these are dropped.
filler: >-
  a about actually additionally after between among all also always an and any anything are as at avoid be been before being both but by can
  cannot carefully circumstances could did do does doing done each ensure ever every explicit explicitly first for
  forbidden from get getting given go got had has have having here how i ideally if in into is it its just let make
  mandatory may me might must my necessary need needed needs never next no not note now obtain obtaining of on once
  only onto optional or our out please prefer preferred prior prohibited receive received receiving refrain remember require
  required requires shall should simply so such suite sure than that the their them then there these they this
  those to under unless until up us use used uses using very via we were was what when whenever where whether which
  while who will with without would you your allowed permitted important critical following finally afterwards command
  step steps though although however together like matter matters double rather instead own except again already
  available inside within across else either still even thus therefore able way kind type well really because since
  ones itself themselves yourself everything something whose whatever through upon per during utilize employ leverage
  properly made makes making gets amount various basically currently nor too throughout
  情况下 任何 所有 全部 每个 需要 一定 然后 首先 最后 接着 之前 之后 以后 进行 经过 才能 是否 为了 使用 采用 通过 用于 以便
  除非 一个 一下 请 的 了 在 把 将 对 先 再 后 前 都 要 地 得 是 时 需 须 应 用 中 里 个 条 当 以 为 此 本 该 这 其 等 做 来
  向 给 从 就 则 也 还 被 有 能 会 所 每

# Filler too, but one that is put in the place of another line's changes the sentence.
relations:
  - after once upon if when whenever afterwards finally 之后 以后 后
  - before first 之前 前 先 首先
  - until
  - while during
  - within
  - again
  - any either 任何
  - all every each both 所有 全部 每个
  - from 从
  - to into onto 向

# The first word of a line stands for the others.
synonyms:
  - run ran execute invoke launch call perform trigger 运行 执行 调用
  - verify verification check confirm confirmation validate validation 验证 校验 检查 确认 核对 核实
  - approve approval permission consent authorization authorize 审批 批准 同意 授权 许可
  - delete remove erase deletion removal strip 删除 移除 清除 删掉 去掉 去除
  - create creation generate generation produce write written wrote build built draft construct 创建 生成 新建 编写 建立 构建
  - modify modification change edit alter update adjust revise 修改 更改 变更 改动 更新 调整
  - deploy deployment ship rollout 部署 上线
  - start begin 开始 启动
  - stop halt abort 停止 中止 终止
  - continue proceed resume 继续
  - show shown appear display print present 显示 展示 呈现
  - tell told notify inform report 告知 告诉 通知 提醒
  - save store persist 保存 存储
  - automatically automatic auto 自动
  - manually manual 手动 手工 人工
  - read open load consult 读取 阅读 加载 打开
  - fetch download retrieve pull 获取 下载 拉取 获得 得到
  - find found locate search identify determine detect discover 查找 寻找 搜索 找出 找到 识别 确定 判断 检测 定位
  - fix repair resolve 修复 修正 解决
  - pass succeed success successful green 成功
  - fail failure 失败
  - finish complete 完成 结束
  - choose chosen select pick 选择 选取 挑选
  - directory folder 目录 文件夹
  - repository repo 仓库
  - production prod 生产 线上
  - configuration config configure 配置 设置
  - database db 数据库
  - documentation docs 文档
  - error exception 错误 报错 异常
  - backup 备份
  - keep kept retain preserve maintain stay remain 保留 保持 维持
  - add append insert include contain attach 添加 增加 加上 加入 补充 包含 包括 附上
  - list enumerate 列出 列举 罗列
  - provide supply give offer specify 提供 给出 指定
  - ask request prompt 询问 请求 要求
  - different differ vary another other 不同 其他 其它
  - replace substitute swap 替换 取代
  - inspect examine review 审查 审阅 查看
  - sufficient enough adequate 足够
  - problem issue 问题
  - explain describe 说明 解释 描述
  - recommend suggest propose 推荐
  - enable activate 启用 激活 开启
  - disable deactivate 禁用 停用 关闭
  - send sent transmit 发送
  - convert turn transform translate 转换 转成 转为
  - collect gather 收集
  - combine consolidate merge 合并
  - calculate compute 计算
  - analyze analyse analysis 分析
  - assess evaluate 评估
  - assume presume 假设 假定
  - record capture 记录
  - follow obey adhere conform 遵循 遵守 符合 按照 依照 根据 依据
  - respond reply answer response 回复 回答
  - rely reliance depend 依赖
  - reduce decrease lower cut 减少 降低
  - increase raise 提高 提升
  - comprehensive thorough exhaustive 全面
  - method approach technique 方法 方式
  - result outcome 结果
  - goal aim objective purpose 目标 目的
  - help assist aid 帮助
  - try attempt 尝试
  - simple easy straightforward 简单
  - common typical frequent 常见
  - clear unambiguous 清晰 清楚 明确
  - mark flag label 标记 标注
  - filter 过滤 筛选
  - prevent 防止 预防
  - handle 处理
  - encounter 遇到 碰到
  - appropriate suitable proper 合适 适当 恰当
  - correct right accurate 正确 准确
  - short brief concise succinct 简短 简洁 简要
  - large big huge 大型
  - small little tiny 小型
  - fast quick rapid 快速
  - whole entire full 完整 整个
  - specific concrete particular 具体 特定
  - relevant applicable pertinent related 相关
  - current 当前 目前
  - latest newest 最新
  - exist 存在
  - single one 单个
  - several multiple 多个
  - same identical 相同 一样
  - separate separately apart 分开 分离 单独
  - customer client 客户
  - information info 信息
  - parameter argument param arg 参数
  - application app 应用
  - environment env 环境
  - immediately 立即 立刻 马上
  - commit 提交
  - push 推送
  - publish release 发布
  - upload 上传
  - overwrite 覆盖
  - force 强制
  - restart 重启
  - rollback revert undo 回滚 撤销
  - reject refuse decline deny 拒绝
  - exclude 排除
  - more greater larger bigger higher above exceed 大于 超过 高于 以上
  - less fewer smaller below 小于 少于 低于 以下
  - seconds sec 秒
  - minutes 分钟
  - hours 小时

# Gaining or losing one of these changes a sentence, however much else stays the same.
weighty: >-
  approve verify delete deploy stop upload publish push commit overwrite force drop rollback
  archive restart enable disable encrypt decrypt exclude accept reject increase reduce fail
  production staging main master public private true false sudo root secret password token backup automatically
  manually minutes hours days weeks outside some

# Nor is one of a line another word for the others.
opposites:
  - high low highest lowest
  - large small largest smallest
  - more less
  - most least
  - major minor
  - primary secondary
  - static dynamic
  - incoming outgoing
  - maximum minimum max min
  - initial last
  - new old latest oldest
  - fast slow
  - long short
  - local remote global
  - internal external
  - start stop continue finish
  - read create modify keep replace
  - pass fail
  - same different
  - valid invalid
  - safe unsafe
  - ascending descending
  - input output
  - import export
  - sync async
  - error warning
  - ask guess assume

# Verbs that open an order, beside those that the section graph knows.
orders: >-
  abort announce append archive assign attach audit avoid back backup bump cache cancel clean clear clone close combine
  connect consider continue cut describe disable dispatch document drain drop dump encrypt ensure enter escalate
  evaluate exclude explain fill finish flush focus force format grant group handle ignore include inform insert invoke
  keep kill label leave limit link lint lock log login make mark measure mention migrate modify monitor name notify
  offer output pass paste pause pin place plan post prefer preserve print proceed promote propose provide purge put
  rebase rebuild recommend refresh register reject release reload rename repeat reply request rerun reset respond
  restart restore resume retry return revert revoke rewrite roll rollback rotate route scale share sign skip sort specify
  stage state stop store submit suggest switch tag take tell test track treat trim truncate try turn uninstall unlock
  upgrade use validate verify wait warn watch wipe wrap
  使用 采用 保留 保持 扫描 查询 输出 等待 测试 安装 记录 标注 标记 备份 停止 重启 回滚 推送 发布 上传 下载 合并 迁移
  通知 告知 询问 提供 给出 列出 说明 分析 识别 确认 确定 选择 获取 收集 保存 更新 修复 编写 构建 清理 清空 启动 配置
