hint: Relative imports need the .js extension.
learn:
- path: src/l0.ts
  before: |
    import a from './a';
    import fs from 'fs';
  after: |
    import a from './a.js';
    import fs from 'fs';
- path: src/l1.ts
  before: |
    import {b} from '../lib/b';
    import z from 'zod';
  after: |
    import {b} from '../lib/b.js';
    import z from 'zod';
- path: src/l2.ts
  before: |
    export * from './c/d';
  after: |
    export * from './c/d.js';
check:
- path: src/c0.ts
  before: |
    import {
     q
    } from '../../q-r';
    import l from 'lodash/fp';
  after: |
    import {
     q
    } from '../../q-r.js';
    import l from 'lodash/fp';
- path: src/c1.ts
  before: |
    import a from './a.js';
