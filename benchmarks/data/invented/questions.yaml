# Two questions for each rule of each document, and the regex that a right answer matches. Self-play never sees them.
quillon:
  "My service is ready to ship. Which Quillon command do I type?": hoist
  "How do I kick off a new release in Quillon?": hoist
  "On which weekday can I release to production with Quillon?": tuesday
  "It is Friday and my change is ready. When is the next day that Quillon lets it go to production?": tuesday
  "How long does a Quillon canary have to run?": '\b47\b'
  "My Quillon canary has just started. How many minutes until I can continue?": '\b47\b'
  "My Quillon release adds a column to a table. Who has to approve it?": marlin
  "Which team signs off on Quillon releases with a database migration?": marlin
  "The release that I just made with Quillon is broken. Which command undoes it?": reef
  "How do I go back to the previous version with Quillon?": reef
  "We just rolled back with Quillon. How long until we may release that service again?": '\b36\b'
  "How long does the freeze after a Quillon rollback last?": '\b36\b'
  "Quillon printed Q-812. Which command should I run?": quillon stamp
  "My Quillon signing key is out of date. How do I renew it?": quillon stamp
  "Where do I announce what changed in a Quillon release?": ferry-log
  "Which channel has the notes of past Quillon releases?": ferry-log
vessary:
  "A bag of soil arrived at the Vessary lab. Which room does it go to?": heron
  "Where would I find last week's soil samples at the Vessary lab?": heron
  "At what temperature does the Vessary lab keep a bottle of river water?": '\b7\b|seven'
  "What should I set the fridge for water samples to at the Vessary lab?": '\b7\b|seven'
  "A customer of the Vessary lab needs results in a hurry. What colour of label does the sample get?": violet
  "Which label colour marks rush samples at the Vessary lab?": violet
  "Above what weight does the Vessary lab divide a sample?": '\b340'
  "What is the heaviest sample that the Vessary lab tests in one piece?": '\b340'
  "A jar at the Vessary lab is dripping. Which form do I fill in?": VX-?29
  "What paperwork does a leak need at the Vessary lab?": VX-?29
  "How long does the Vessary lab keep a sample once it is tested?": '\b19\b'
  "We finished testing a sample at the Vessary lab today. In how many days is it thrown away?": '\b19\b'
  "A sample reached the Vessary lab from another country. Who signs for it?": tollmaster
  "Who may sign in imported samples at the Vessary lab?": tollmaster
  "On which day is the Vessary lab's centrifuge calibrated?": thursday
  "Which weekday should I avoid if I need the Vessary lab's centrifuge and it must not be under calibration?": thursday
