-- From the format of release f00eabe. schema.sql explains the tables and columns.

insert into state values ('language', 'en'), ('site edits', 0);

alter table sites add column paused integer not null default 0;
create trigger count_site_edits after update of columns, paused on sites
when old.columns != new.columns or old.paused != new.paused
begin update state set value = value + 1 where key = 'site edits'; end;

alter table outcomes add column transient integer not null default 0;
update outcomes set transient = 1
where outcome in ('dns', 'timeout', 'http_error', 'connection')
    or detail = 'HTTP 429' or detail like 'robots.txt answered%' or detail like 'the server asks to be left alone%';
alter table outcomes add column observation_id integer references observations (id);
create index outcomes_confirming on outcomes (site_id, time) where observation_id is not null;

create table imports (id integer primary key autoincrement, time text not null, sources text not null);
create table imported_columns (
    import_id integer not null references imports (id),
    site_id integer not null references sites (id),
    name text not null,
    before text,
    after text not null,
    primary key (import_id, site_id, name)
) without rowid;
alter table observations add column import_id integer references imports (id);
create index observations_by_import on observations (import_id) where import_id is not null;

alter table versions add column stands_in integer not null default 0;

create table practices (
    document_id integer not null references documents (id),
    practice text not null,
    stance text not null,
    stated_values text not null,
    evidence text not null,
    primary key (document_id, practice)
) without rowid;

create table families (
    site_id integer primary key references sites (id),
    family integer not null,
    rank integer not null
);

-- A table gains `autoincrement` only by being made again.
create table copied as select * from documents;
drop table documents;
create table documents (
    id integer primary key autoincrement,
    hash blob not null unique,
    language text not null,
    words integer not null,
    is_policy integer,
    overruled integer
);
insert into documents select * from copied;
create index documents_overruled on documents (overruled) where overruled is not null;
drop table copied;

create table copied as select * from admissions;
drop table admissions;
create table admissions (
    position integer primary key autoincrement,
    document_id integer not null unique references documents (id),
    site_id integer not null references sites (id),
    reread integer not null default 0
);
insert into admissions select *, 0 from copied;
drop table copied;

create table copied as select * from lemmas;
drop table lemmas;
create table lemmas (id integer primary key autoincrement, lemma text not null unique);
insert into lemmas select * from copied;
drop table copied;

-- A damaged list is left for `check` to report.
update segment_lemmas set lemma_ids = from_four_bytes(lemma_ids)
where typeof(lemma_ids) = 'blob' and length(lemma_ids) % 4 = 0;
update document_counts set lemma_ids = from_four_bytes(lemma_ids)
where typeof(lemma_ids) = 'blob' and length(lemma_ids) % 4 = 0;

create table stages (
    name text primary key,
    version text not null,
    position integer not null,
    item_kind text not null default 'document'
) without rowid;

create table stage_results (
    stage text not null,
    item integer not null,
    result not null,
    primary key (stage, item)
) without rowid;

-- Format 1 had two stages. Its `lemmas` are now two.
insert into stages
select name, v.value, p.value, kind
from (select 'lemmas' as name, 'segment' as kind union select 'word_counts', 'document'), state v, state p
where v.key = 'lemmas' and p.key = 'lemmas position';

-- Its `labels` are now four. Their version was the category model's (12 characters), the vagueness model's (12) and
-- the lemmas', with hyphens between them.
insert into stages
select name, substr(v.value, 1, 12) || substr(v.value, 26), p.value, kind
from (select 'category_scores' as name, 'segment' as kind union select 'labels', 'document'), state v, state p
where v.key = 'labels' and p.key = 'labels position';

insert into stages
select name, substr(v.value, 14), p.value, kind
from (select 'measure_sums' as name, 'segment' as kind union select 'measures', 'document'), state v, state p
where v.key = 'labels' and p.key = 'labels position';

-- A segment's category scores were followed by its four sums, of four bytes each.
insert into stage_results select 'category_scores', segment_id, substr(scores, 1, length(scores) - 16) from segment_scores;
insert into stage_results select 'measure_sums', segment_id, substr(scores, -16) from segment_scores;
drop table segment_scores;

-- Format 1 split sentences in another way, so its comparisons are made again.
drop table diffs;
delete from state where key in ('lemmas', 'lemmas position', 'labels', 'labels position', 'diffs', 'updated');
