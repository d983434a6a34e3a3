-- From the format of release f00eabe. Any table of schema.sql that is missing is made before each statement.

insert into state values ('language', 'en'), ('site edits', 0);

alter table sites add column paused integer not null default 0;

alter table outcomes add column transient integer not null default 0;
update outcomes set transient = 1
where outcome in ('dns', 'timeout', 'http_error', 'connection')
    or detail = 'HTTP 429' or detail like 'robots.txt answered%' or detail like 'the server asks to be left alone%';
alter table outcomes add column observation_id integer references observations (id);

alter table observations add column import_id integer references imports (id);

alter table versions add column stands_in integer not null default 0;

-- A table gains `autoincrement` only by being made again.
create table copied as select * from documents;
drop table documents;
insert into documents select * from copied;
drop table copied;

create table copied as select * from admissions;
drop table admissions;
insert into admissions select *, 0 from copied;
drop table copied;

create table copied as select * from lemmas;
drop table lemmas;
insert into lemmas select * from copied;
drop table copied;

-- Format 1 had two stages. Its `lemmas` are now two.
insert into stages (name, version, position, item_kind)
select name, v.value, p.value, kind
from (select 'lemmas' as name, 'segment' as kind union select 'word_counts', 'document'), state v, state p
where v.key = 'lemmas' and p.key = 'lemmas position';

-- Its `labels` are now four. Their version was the category model's (12 characters), the vagueness model's (12) and
-- the lemmas', with hyphens between them.
insert into stages (name, version, position, item_kind)
select name, substr(v.value, 1, 12) || substr(v.value, 26), p.value, kind
from (select 'category_scores' as name, 'segment' as kind union select 'labels', 'document'), state v, state p
where v.key = 'labels' and p.key = 'labels position';

insert into stages (name, version, position, item_kind)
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
