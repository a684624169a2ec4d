# Words by which `review` tells a rewording from a change of meaning. Inflections are worked out.

# They add nothing to what a sentence demands. Words of negation, force and order are read before these are dropped.
filler: >-
  a about actually after all also always an and any anything are as at avoid be been before being both but by can
  cannot carefully circumstances could did do does doing done each ensure ever every explicit explicitly first for
  forbidden from get getting given go got had has have having here how i ideally if in into is it its just let make
  mandatory may me might must my necessary need needed needs never next no not note now obtain obtaining of on once
  only onto optional or our out please prefer prior prohibited receive received receiving refrain remember require
  required requires shall should simply so some such suite sure than that the their them then there these they this
  those to try under unless until up us use used using very via we were was what when whenever where whether which
  while who will with without would you your allowed permitted important critical following finally afterwards command
  proceed step though although however together like matter matters double rather instead own except again already
  available inside within across else either still even thus therefore able way kind type well really

# The first word of a line stands for the others.
synonyms:
  - run execute invoke launch call
  - verify check confirm validate
  - approve approval signoff permission consent authorization authorize
  - delete remove erase deletion removal
  - create generate produce write build draft
  - modify change edit alter update
  - deploy deployment ship rollout
  - start begin
  - stop halt abort
  - show display print
  - tell notify inform
  - save store
  - automatically auto
  - read open load
  - fetch download retrieve
  - find locate search
  - fix repair
  - pass succeed successful green
  - fail failure
  - finish complete
  - choose select pick
  - directory folder
  - repository repo
  - production prod
  - configuration config configure
  - database db
  - documentation docs
  - error exception
  - backup back
  - keep retain preserve maintain
  - add append insert
  - list enumerate
  - identify determine detect
  - provide supply
  - ask request prompt
  - different another other
  - replace substitute swap
  - inspect examine review
  - problem issue

# Gaining or losing one of these changes a sentence, however much else stays the same.
weighty: >-
  approve verify delete create modify deploy stop save send upload publish push merge commit overwrite force drop
  archive restart enable disable encrypt decrypt include exclude allow deny accept reject increase decrease pass fail
  production staging main master public private true false sudo root secret password token backup automatically
  manually one two three four five ten

chinese:
  filler: 的情况下|情况下|任何|可以|应该|应当|需要|必须|务必|确保|一定|然后|首先|之前|之后|以后|进行|获得|得到|经过|只有|仅当|才能|[请的了在把将对先再后前都要和与并地得是时]
  synonyms: {执行: 运行, 批准: 审批, 同意: 审批, 移除: 删除, 清除: 删除, 校验: 验证, 检查: 验证, 确认: 验证, 上线: 部署}
