//! A soup search that runs beside the window, and keeps its results in a file for each rule and symmetry.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{Builder, JoinHandle};

use crate::editor::set_aside;
use crate::life::Progress;
use crate::search::{Plan, Results, ResultsFile, SearchError, Sighting, Species, file_name, search, sighting};

#[derive(Clone)]
pub(super) struct News {
    pub(super) results: Arc<Results>,
    pub(super) error: Option<String>,
}

pub(super) struct BackgroundSearch {
    pub(super) plan: Plan,
    /// `None` for a user with no home.
    pub(super) path: Option<PathBuf>,
    news: Arc<Mutex<News>>,
    progress: Progress,
    thread: Option<JoinHandle<()>>,
}

fn lock(news: &Mutex<News>) -> MutexGuard<'_, News> {
    news.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Goes on from the file, or else from the news, until it is cancelled.
fn run(mut plan: Plan, path: Option<&Path>, news: &Mutex<News>, progress: &Progress) -> Result<(), SearchError> {
    // If the folder cannot be made, opening the file says so.
    path.and_then(Path::parent).map(std::fs::create_dir_all);
    let open = |path| match ResultsFile::open(path) {
        Err(SearchError::Unreadable { cause, .. }) => {
            lock(news).error = Some(set_aside(path, cause));
            ResultsFile::open(path)
        }
        opened => opened,
    };
    let (mut file, stored) = path.map(open).transpose()?.unzip();
    let shown = Results::clone(&lock(news).results);
    // The news is ahead of the file if the last save has failed.
    let mut results = stored.flatten().filter(|stored| stored.soups >= shown.soups).unwrap_or(shown);
    Results::new(&plan).check_alike(&results)?;
    if let Some(range) = results.ranges.first() {
        plan.seed.clone_from(&range.seed);
    }
    let publish = |results: &Results| {
        let results = Arc::new(results.clone());
        lock(news).results = results;
    };
    publish(&results);
    let outcome = search(&plan, &mut results, progress, |results| {
        publish(results);
        file.as_mut().filter(|file| file.is_due()).map_or(Ok(()), |file| file.save(results))
    });
    outcome.and(file.filter(|_| results.soups > 0).map_or(Ok(()), |mut file| file.save(&results)))
}

impl BackgroundSearch {
    /// It takes the place of `earlier`, which it does not wait for here.
    pub(super) fn begin(plan: Plan, folder: Option<&Path>, earlier: Option<Self>) -> Self {
        let mut search = Self {
            path: folder.map(|folder| folder.join(file_name(&plan, "window"))),
            news: Arc::new(Mutex::new(News { results: Arc::new(Results::new(&plan)), error: None })),
            plan,
            progress: Progress::default(),
            thread: earlier.and_then(|mut earlier| earlier.thread.take()),
        };
        search.start();
        search
    }

    pub(super) fn start(&mut self) {
        self.pause();
        self.progress = Progress::default();
        let (plan, path, news, progress) =
            (self.plan.clone(), self.path.clone(), self.news.clone(), self.progress.clone());
        let earlier = self.thread.take();
        let thread = Builder::new().name("soup search".into()).spawn(move || {
            // It has been cancelled, but still holds its file.
            earlier.map(JoinHandle::join);
            lock(&news).error = None;
            if let Err(error) = run(plan, path.as_deref(), &news, &progress) {
                lock(&news).error = Some(error.to_string());
            }
        });
        match thread {
            Ok(thread) => self.thread = Some(thread),
            Err(error) => lock(&self.news).error = Some(SearchError::NoThread(error).to_string()),
        }
    }

    pub(super) fn pause(&self) {
        self.progress.cancel();
    }

    /// Whether there may be more news, as there is for a moment after a pause.
    pub(super) fn is_working(&self) -> bool {
        self.thread.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    pub(super) fn is_running(&self) -> bool {
        self.is_working() && self.progress.check().is_ok()
    }

    pub(super) fn news(&self) -> News {
        lock(&self.news).clone()
    }

    /// Finds an object in a soup, on another thread. Nothing comes if it has no one place.
    pub(super) fn look_for(&self, species: Species, soup: String) -> Receiver<Sighting> {
        let (sender, receiver) = channel();
        let plan = self.plan.clone();
        let find = move || sighting(&plan, &soup, &species, &Progress::default()).ok()?.map(|found| sender.send(found));
        // With no thread the soup opens unmarked.
        Builder::new().name("sighting".into()).spawn(find).ok();
        receiver
    }
}

/// Waits for the last save.
impl Drop for BackgroundSearch {
    fn drop(&mut self) {
        self.pause();
        self.thread.take().map(JoinHandle::join);
    }
}
