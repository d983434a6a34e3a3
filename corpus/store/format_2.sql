-- The language that the models learn.
insert into state values ('language', 'en');

-- Each stage's version, and how far along the admissions it has come.
create table stages (
    name text primary key,
    version text not null,
    position integer not null
) without rowid;

-- The results of the stages that have no table of their own. An item is a segment, a document or a pair of documents.
create table stage_results (
    stage text not null,
    item integer not null,
    result not null,
    primary key (stage, item)
) without rowid;

-- Format 1 had two stages. Its `lemmas` are now also `word_counts`.
insert into stages
select name, v.value, p.value
from (select 'lemmas' as name union select 'word_counts'), state v, state p
where v.key = 'lemmas' and p.key = 'lemmas position';

-- Its `labels` are now four stages. Their version was the category model's (12 characters), the vagueness model's
-- (12) and the lemmas', with hyphens between them.
insert into stages
select name, substr(v.value, 1, 12) || substr(v.value, 26), p.value
from (select 'category_scores' as name union select 'labels'), state v, state p
where v.key = 'labels' and p.key = 'labels position';

insert into stages
select name, substr(v.value, 14), p.value
from (select 'measure_sums' as name union select 'measures'), state v, state p
where v.key = 'labels' and p.key = 'labels position';

-- A segment's category scores were followed by its four sums, of four bytes each.
insert into stage_results select 'category_scores', segment_id, substr(scores, 1, length(scores) - 16) from segment_scores;
insert into stage_results select 'measure_sums', segment_id, substr(scores, -16) from segment_scores;
drop table segment_scores;

-- Format 1 split sentences in another way, so its comparisons are made again.
drop table diffs;
delete from state where key in ('lemmas', 'lemmas position', 'labels', 'labels position', 'diffs', 'updated');

-- Set for a document that a newer extractor made from pages whose text had been admitted before. It is not learnt twice.
alter table admissions add column reread integer not null default 0;

drop view v_labels;
create view v_labels as
select s.name as site, v.number as version, v.first_seen, v.url, v.document_id as document, l.position,
    l.category, l.probability,
    (select substr(c.version, 1, 13) || coalesce(m.version, '') from stages c left join stages m on m.name = 'measures'
        where c.name = 'labels') as category_model
from versions v cross join sites s on s.id = v.site_id cross join labels l on l.document_id = v.document_id;
