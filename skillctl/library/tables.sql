-- The store, format 1 (`PRAGMA user_version`). Bodies lie apart, so that totals and stamps read only small rows.

CREATE TABLE facts (key TEXT PRIMARY KEY, value TEXT NOT NULL);  -- JSON values

CREATE TABLE skills (
    id INTEGER PRIMARY KEY,
    folder TEXT NOT NULL UNIQUE,
    stamp TEXT NOT NULL,
    checksum TEXT NOT NULL,  -- SHA-256 of the file
    tokens INTEGER NOT NULL,
    tokens_after INTEGER NOT NULL,
    problem TEXT NOT NULL
);

-- JSON: [name, description, [bom, crlf], section ends, own text around the uses, uses]
-- A use is [macro, first section, sections, start, end, slot values].
CREATE TABLE bodies (skill INTEGER PRIMARY KEY, body TEXT NOT NULL);

CREATE TABLE macros (id TEXT PRIMARY KEY, first_shape INTEGER NOT NULL, tokens INTEGER NOT NULL);
CREATE INDEX macros_by_shape ON macros (first_shape);

-- JSON: [title, shapes, roles, inner edges, fixed text, fields]. A field is [prefix, slot or null, suffix].
CREATE TABLE macro_bodies (macro TEXT PRIMARY KEY, body TEXT NOT NULL);

CREATE TABLE uses (skill INTEGER, macro TEXT, PRIMARY KEY (skill, macro)) WITHOUT ROWID;
CREATE INDEX uses_by_macro ON uses (macro);

-- The residual buffer: prototypes of the sections that no macro holds yet.
CREATE TABLE residuals (skill INTEGER, shape INTEGER, PRIMARY KEY (skill, shape)) WITHOUT ROWID;
CREATE INDEX residuals_by_shape ON residuals (shape);
