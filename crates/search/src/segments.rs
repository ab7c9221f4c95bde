//! A tantivy index of articles. Nothing here knows of the store.

use newsvane_records::DatedArticle;
use newsvane_text::search_terms;
use tantivy::index::{SegmentId, SegmentMeta};
use tantivy::indexer::{IndexWriterOptions, LogMergePolicy, MergePolicy, NoMergePolicy};
use tantivy::query::{AllQuery, BooleanQuery, Occur, TermQuery};
use tantivy::schema::IndexRecordOption;
use tantivy::{
    Directory, FutureResult, Index, IndexReader, IndexSettings, IndexWriter, ReloadPolicy, Result, Searcher,
    TantivyError, Term,
};

use crate::directory::SlotDirectory;
use crate::schema::Fields;
use crate::slot::Slot;
use crate::tokens::Decoder;

/// The least that tantivy takes. When it is used up, a segment is written out.
const WRITER_BYTES: usize = 15_000_000;
/// Segments of up to this many documents count as equally small.
const SMALL_SEGMENT: u32 = 100;
/// Larger segments are merged no further, which bounds the work of rewriting one for an erasure.
const LARGE_SEGMENT: usize = 10_000;
/// Segments are merged with those of up to 2² times their size, eight at a time.
const LEVEL_LOG_SIZE: f64 = 2.0;
const MOST_DELETED_SHARE: f32 = 0.3;

/// A merge that is under way on tantivy's own thread.
pub(crate) struct Merge {
    segments: Vec<SegmentId>,
    result: FutureResult<Option<SegmentMeta>>,
}

/// A merge that is over.
pub(crate) struct Merged {
    segments: Vec<SegmentId>,
    outcome: Result<()>,
}

impl Merge {
    pub fn wait(self) -> Merged {
        Merged { segments: self.segments, outcome: self.result.wait().map(drop) }
    }
}

pub(crate) struct Segments {
    slot: Slot,
    fields: Fields,
    writer: IndexWriter,
    reader: IndexReader,
    /// Until there is a document, a removal has nothing to do. So a log with no text makes no commits.
    has_documents: bool,
    uncommitted: usize,
}

impl Segments {
    /// The index in the slot with its last commit's payload, if there is one. It fails if a file is damaged.
    pub fn open(slot: &Slot) -> Result<Option<(Self, String)>> {
        let directory = SlotDirectory::open(slot)?;
        if !Index::exists(&directory)? {
            return Ok(None);
        }
        let index = Index::open(directory)?;
        let commit = index.load_metas()?;
        let directory = index.directory();
        for file in commit.list_segment_files() {
            // A file of deletions is listed even for a segment that has none.
            if file.extension().is_some_and(|ending| ending == "del") && !directory.exists(&file)? {
                continue;
            }
            if !directory.validate_checksum(&file)? {
                return Err(TantivyError::InternalError(format!("{} is damaged", file.display())));
            }
        }
        let Some(payload) = commit.payload else { return Ok(None) };
        let segments = Self::of(slot, &index)?;
        segments.delete_unused_files()?;
        Ok(Some((segments, payload)))
    }

    /// An empty index, in place of whatever the slot held.
    pub fn create(slot: &Slot) -> Result<Self> {
        slot.delete_files(|_| true)?;
        let (_, schema) = Fields::with_schema();
        let settings = IndexSettings { docstore_compress_dedicated_thread: false, ..Default::default() };
        Self::of(slot, &Index::create(SlotDirectory::open(slot)?, schema, settings)?)
    }

    fn of(slot: &Slot, index: &Index) -> Result<Self> {
        let (fields, schema) = Fields::with_schema();
        if index.schema() != schema {
            return Err(TantivyError::SchemaError("the index has other fields".into()));
        }
        index.tokenizers().register(Decoder::NAME, Decoder);
        let options = IndexWriterOptions::builder()
            .memory_budget_per_thread(WRITER_BYTES)
            .num_worker_threads(1)
            .num_merge_threads(1)
            .build();
        let writer: IndexWriter = index.writer_with_options(options)?;
        // An erasure must know that no merge is under way, so tantivy starts none by itself.
        writer.set_merge_policy(Box::new(NoMergePolicy));
        // Uses up the last commit's stamp, or a merge would take the next removal for a committed one.
        writer.run([])?;
        let reader: IndexReader = index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
        let has_documents = reader.searcher().num_docs() > 0;
        Ok(Self { slot: slot.clone(), fields, writer, reader, has_documents, uncommitted: 0 })
    }

    /// The index as of the last commit.
    pub fn searcher(&self) -> (Searcher, Fields) {
        (self.reader.searcher(), self.fields)
    }

    /// The articles put or removed since the last commit.
    pub fn uncommitted(&self) -> usize {
        self.uncommitted
    }

    /// Adds or replaces an article.
    pub fn put(&mut self, dated: &DatedArticle, generation: i64) -> Result<()> {
        match self.fields.document(dated, generation, search_terms) {
            Some(document) => {
                self.writer.delete_term(self.key_term(dated.article.id.fingerprint()));
                self.writer.add_document(document)?;
                self.has_documents = true;
                self.uncommitted += 1;
            }
            None => self.remove(dated.article.id.fingerprint()),
        }
        Ok(())
    }

    pub fn remove(&mut self, key: u64) {
        if self.has_documents {
            self.writer.delete_term(self.key_term(key));
            self.uncommitted += 1;
        }
    }

    /// Removes every article that was last put in another generation.
    pub fn keep_only(&mut self, generation: i64) -> Result<()> {
        let current = Term::from_field_i64(self.fields.generation, generation);
        self.writer.delete_query(Box::new(BooleanQuery::new(vec![
            (Occur::Must, Box::new(AllQuery)),
            (Occur::MustNot, Box::new(TermQuery::new(current, IndexRecordOption::Basic))),
        ])))?;
        self.uncommitted += 1;
        Ok(())
    }

    pub fn commit(&mut self, payload: &str) -> Result<()> {
        let mut commit = self.writer.prepare_commit()?;
        commit.set_payload(payload);
        commit.commit()?;
        self.uncommitted = 0;
        self.reader.reload()
    }

    /// Segments that are due to be merged into one.
    pub fn due_for_merging(&self) -> Result<Option<Vec<SegmentId>>> {
        let mut policy = LogMergePolicy::default();
        policy.set_min_layer_size(SMALL_SEGMENT);
        policy.set_max_docs_before_merge(LARGE_SEGMENT);
        policy.set_level_log_size(LEVEL_LOG_SIZE);
        policy.set_del_docs_ratio_before_merge(MOST_DELETED_SHARE);
        let segments = self.writer.index().searchable_segment_metas()?;
        Ok(policy.compute_merge_candidates(&segments).pop().map(|candidate| candidate.0))
    }

    /// The segments whose files still hold documents that were removed or replaced.
    pub fn with_remains(&self) -> Result<Vec<SegmentId>> {
        let segments = self.writer.index().searchable_segment_metas()?;
        Ok(segments.iter().filter(|segment| segment.has_deletes()).map(SegmentMeta::id).collect())
    }

    /// Starts to rewrite those of these segments that a commit has not emptied meanwhile.
    pub fn start_merge(&mut self, mut segments: Vec<SegmentId>) -> Result<Option<Merge>> {
        let present = self.writer.index().searchable_segment_ids()?;
        segments.retain(|segment| present.contains(segment));
        Ok((!segments.is_empty()).then(|| Merge { result: self.writer.merge(&segments), segments }))
    }

    /// Lets go of the segments that a merge has replaced.
    pub fn end_merge(&self, Merged { segments, outcome }: Merged) -> Result<()> {
        // Tantivy gives up a merge if a commit has emptied one of its segments, and that is no failure.
        let present = self.writer.index().searchable_segment_ids()?;
        if segments.iter().all(|segment| present.contains(segment)) {
            outcome?;
        }
        self.reader.reload()
    }

    /// Deletes the files of segments that are not in the last commit, so none may be in the making.
    ///
    /// Tantivy's own collection spares files that it has lost track of, or that a search still reads.
    pub fn delete_unused_files(&self) -> Result<()> {
        let used = self.writer.index().load_metas()?.list_segment_files();
        Ok(self.slot.delete_files(|name| {
            let is_bookkeeping = name.extension().is_some_and(|ending| ending == "json" || ending == "lock");
            !is_bookkeeping && !used.contains(name)
        })?)
    }

    fn key_term(&self, key: u64) -> Term {
        Term::from_field_u64(self.fields.key, key)
    }
}
