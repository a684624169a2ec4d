hint: Use import instead of require.
learn:
- path: src/l0.js
  before: |
    const fs = require('fs');
    fs.x();
  after: |
    import fs from 'fs';
    fs.x();
- path: src/l1.js
  before: |
    const got = require('got');
    const h = require('./help');
  after: |
    import got from 'got';
    import h from './help';
check:
- path: src/c0.js
  before: |
    const _ = require('lodash');
  after: |
    import _ from 'lodash';
- path: src/c1.js
  before: |
    const x = require('a').b;
