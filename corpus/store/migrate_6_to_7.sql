-- From the format of release e5883d3. Any table of schema.sql that is missing is made before each statement.

alter table sites add column key text;
update sites set key = site_key(name);

alter table observations add column origin text;
alter table observations add column chosen_for text;

insert into state select 'last import', seq from sqlite_sequence where name = 'imports';

alter table sites add column fetched text;
alter table sites add column not_modified integer not null default 0;

alter table versions add column lapsed text;

drop table segments_fts;
insert into segments_fts (segments_fts, rank) values ('automerge', 16);
insert into segments_fts (segments_fts, rank) values ('crisismerge', 32);
insert into segments_fts (segments_fts, rank) values ('hashsize', 16777216);
insert into segments_fts (segments_fts) values ('rebuild');

alter table segments add column blocks text;

-- A result had its stage's name in place of an id.
create table copied as select name, version, position, item_kind from stages;
drop table stages;
insert into stages select null, * from copied;
drop table copied;
create table copied (stage, item, result);
insert into copied select * from stage_results;
drop table stage_results;
-- The statements had another layout, which v_statements would misread. The next update finds them again.
insert into stage_results select s.id, item, result from copied join stages s on s.name = stage where stage != 'statements';
drop table copied;

-- The next update reads the segments' tokens. Until then, a command reads those that it needs.
insert into segment_tokens select segment_id, template, x'' from segment_lemmas;
drop table segment_lemmas;

-- A damaged list is left out, and the next update counts all words again.
delete from document_counts where typeof(lemma_ids) != 'blob' or typeof(counts) != 'blob'
    or length(counts) % 2 or length(lemma_ids) % 2 or length(lemma_ids) > 2 * length(counts);
update document_counts set lemma_ids = repacked_ids(lemma_ids), counts = repacked_counts(counts);
