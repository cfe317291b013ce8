//! Writes a log's conversations to `turn.yaml`, `turn-2.yaml` and so on, without replacing an existing file.

use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use understudy_scenarios::import::Importer;

use crate::exit::CommandError;

/// The mode of an ordinary new file, before the umask. A temporary file is private by default.
const FILE_MODE: u32 = 0o666;

pub struct ScenarioFiles {
    first_path: PathBuf,
    written_paths: Vec<PathBuf>,
    next_number: usize,
}

impl ScenarioFiles {
    /// Fails if the directory of `first_path` is not writable, so that no paid turn is lost.
    pub fn new(first_path: &Path) -> Result<Self, CommandError> {
        let files = Self { first_path: first_path.to_owned(), written_paths: Vec::new(), next_number: 1 };
        let result =
            if first_path.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { files.create_temporary_file() };
        result.map_err(|error| CommandError::bad_input(files.describe_error(&error)))?;
        Ok(files)
    }

    pub fn get_written_paths(&self) -> &[PathBuf] {
        &self.written_paths
    }

    /// Writes the current state of each conversation, replacing each file atomically.
    pub fn write_all(&mut self, importer: &Importer) -> Result<(), CommandError> {
        for (index, conversation) in importer.build_conversations().iter().enumerate() {
            let yaml = conversation.to_yaml(&self.first_path).map_err(CommandError::bad_input)?;
            self.write_file(index, &yaml).map_err(|error| CommandError::could_not_run(self.describe_error(&error)))?;
        }
        Ok(())
    }

    /// Removes the files that [`Self::write_all`] has created.
    pub fn remove_all(&mut self) -> io::Result<()> {
        self.written_paths.drain(..).try_for_each(std::fs::remove_file)
    }

    fn describe_error(&self, error: &io::Error) -> String {
        format!("cannot write {}: {error}", self.first_path.display())
    }

    fn create_temporary_file(&self) -> io::Result<NamedTempFile> {
        let directory = self.first_path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
        std::fs::create_dir_all(directory)?;
        tempfile::Builder::new().permissions(PermissionsExt::from_mode(FILE_MODE)).tempfile_in(directory)
    }

    fn write_file(&mut self, index: usize, yaml: &str) -> io::Result<()> {
        let mut file = self.create_temporary_file()?;
        file.write_all(yaml.as_bytes())?;
        if let Some(path) = self.written_paths.get(index) {
            return Ok(file.persist(path).map(drop)?);
        }
        loop {
            let path = self.build_path(self.next_number);
            self.next_number += 1;
            let is_empty_file = path.symlink_metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() == 0);
            match if is_empty_file { file.persist(&path) } else { file.persist_noclobber(&path) } {
                Ok(_) => {
                    self.written_paths.push(path);
                    return Ok(());
                }
                Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => file = failure.file,
                Err(failure) => return Err(failure.error),
            }
        }
    }

    fn build_path(&self, number: usize) -> PathBuf {
        if number == 1 {
            return self.first_path.clone();
        }
        let mut name = self.first_path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        self.first_path.with_file_name(name).with_added_extension(self.first_path.extension().unwrap_or_default())
    }
}
