//! The variables and files by which a runner comes to start a stand-in.
//!
//! An interpreter loads a hook that a variable names. Any other program is found on the `PATH`, where a
//! shim of ours comes first and hands on whatever is no start of a runner.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde_json::json;

use crate::execute::attempts::write_files;
use crate::execute::process::Job;
use crate::runners::driver::{Options, PATH_SEPARATOR as SEPARATOR, WayIn};
use crate::runners::drivers;

pub type Variables = BTreeMap<String, String>;

/// Makes mcp-qa a stand-in, as its first argument.
pub const FLAG: &str = "--stand-in";
/// Names the meeting's folder, so that an `mcp-qa run` within the command can take its place.
const MEETING: &str = "MCP_QA_MEETING";
/// The process that a shim last handed on in, and to which program.
const HANDED_ON: &str = "MCP_QA_HANDED_ON";

/// The folder of the shims.
const SHIMS: &str = "bin";
/// Their shims put back a hook that an assignment has dropped, as in `PYTHONPATH=src pytest`.
const CARRIERS: [&str; 8] =
    ["node", "python", "python3", "pytest", "coverage", "uv", "poetry", "bundle"];
/// These see no way in. Scripts look for files beside what `which` finds, and CMake would keep a shim's path
/// in its cache.
const BLIND: [&str; 2] = ["which", "cmake"];

pub struct WaysIn<'a> {
    folder: &'a Path,
}

impl<'a> WaysIn<'a> {
    pub fn at(folder: &'a Path) -> Self {
        Self { folder }
    }

    /// Writes the hooks and the shims, and makes `job` use them.
    pub fn open(&self, job: &mut Job, own: Variables, options: Options) -> io::Result<()> {
        let mut variables = outside_any_meeting(&own);
        take_assignments(&mut job.words, &mut variables);
        let stand_in = [env::current_exe()?.display().to_string(), FLAG.into(), self.path("")];
        self.write_hooks(&stand_in, options)?;
        let find = |word: &str| which::which_in(word, variables.get("PATH"), &job.directory).ok();
        let start = |program: &str, length: &str, real: PathBuf| {
            [&stand_in[..], &[program.into(), length.into(), real.display().to_string()]].concat()
        };
        let shims = Vec::from_iter(programs().chain(CARRIERS).chain(BLIND));
        fs::create_dir(self.folder.join(SHIMS))?;
        for (program, real) in shims.iter().filter_map(|program| Some((program, find(program)?))) {
            write_shim(&self.folder.join(SHIMS).join(program), &start(program, "0", real))?;
        }
        // A path such as `./mvnw` would pass its shim by.
        let program = Path::new(&job.words[0]).file_stem().unwrap_or_default().to_string_lossy();
        if let Some(real) = find(&job.words[0]).filter(|_| shims.contains(&&*program)) {
            job.words.splice(..1, start(&program, "1", real));
        }
        // Its daemon would outlive the hook that it has been told to load.
        variables.entry("NX_DAEMON".into()).or_insert("false".into());
        limit_task_caches(&mut variables, options);
        job.variables = changes(&own, &self.with_shims(self.with_hooks(variables)));
        Ok(())
    }

    pub fn is_met_by_shim(program: &str) -> bool {
        programs().any(|known| known == program)
    }

    /// The variables for a program that a shim hands on to.
    pub fn behind_shim(
        &self,
        program: &str,
        arguments: &[OsString],
        variables: &Variables,
    ) -> Variables {
        // Node's permissions would not let it read the hook.
        let is_confined =
            arguments.iter().any(|it| it == "--permission" || it == "--experimental-permission");
        if BLIND.contains(&program) || is_confined || !self.is_on_path(variables) {
            self.without(variables)
        } else {
            self.with_hooks(variables.clone())
        }
    }

    /// Removes them from every variable, since tools such as Bundler keep copies.
    pub fn without(&self, variables: &Variables) -> Variables {
        let hooks = self.hooks().into_iter().map(|(_, item, separator)| (item, separator));
        let shims = [(self.path(SHIMS), SEPARATOR)];
        let mut variables = remove(variables, &Vec::from_iter(hooks.chain(shims)));
        variables.retain(|name, _| name != MEETING && name != HANDED_ON);
        variables
    }

    /// The program that a shim hides now, which is noted in the `variables`. `None` if the shim was not
    /// found on the `PATH`, but started by a path that a script had kept.
    pub fn find_real(
        &self,
        program: &str,
        own: &Variables,
        variables: &mut Variables,
    ) -> Option<PathBuf> {
        let found = which::which_all(program).ok().filter(|_| self.is_on_path(own))?;
        let found = Vec::from_iter(found.filter(|path| !path.starts_with(self.folder)));
        // A version manager's shim may look on the PATH in its turn, and so come back to ours.
        let note = |path: &PathBuf| format!("{} {}", std::process::id(), path.display());
        let tried =
            found.iter().rposition(|path| env::var(HANDED_ON).is_ok_and(|it| it == note(path)));
        let real = found.get(tried.map_or(0, |tried| tried + 1))?;
        variables.insert(HANDED_ON.into(), note(real));
        Some(real.clone())
    }

    fn is_on_path(&self, variables: &Variables) -> bool {
        variables.iter().any(|(name, path)| {
            name.eq_ignore_ascii_case("PATH") && path.contains(&self.path(SHIMS))
        })
    }

    fn path(&self, name: &str) -> String {
        self.folder.join(name).display().to_string()
    }

    /// Each variable, what goes first in it, and what separates its items.
    fn hooks(&self) -> Vec<(&'static str, String, char)> {
        let script = match self.path("meet.cjs") {
            // Node reads the quotes and the backslashes of JSON.
            path if path.contains([' ', '"']) => json!(path).to_string(),
            path => path,
        };
        let mut hooks = vec![
            ("NODE_OPTIONS", format!("--require={script}"), ' '),
            ("PYTHONPATH", self.path("python"), SEPARATOR),
        ];
        match self.path("ruby/mcp_qa_meet.rb") {
            // RUBYOPT has no quotes.
            path if path.contains(char::is_whitespace) => {
                hooks.extend([
                    ("RUBYLIB", self.path("ruby"), SEPARATOR),
                    ("RUBYOPT", "-rmcp_qa_meet".into(), ' '),
                ]);
            }
            path => hooks.push(("RUBYOPT", format!("-r{path}"), ' ')),
        }
        hooks
    }

    fn with_hooks(&self, mut variables: Variables) -> Variables {
        for (name, item, separator) in self.hooks() {
            put_first(&mut variables, name, item, separator);
        }
        variables.insert(MEETING.into(), self.path(""));
        variables
    }

    fn with_shims(&self, mut variables: Variables) -> Variables {
        put_first(&mut variables, "PATH", self.path(SHIMS), SEPARATOR);
        variables
    }

    fn write_hooks(&self, stand_in: &[String], options: Options) -> io::Result<()> {
        let (mut node, mut python, mut ruby) = (BTreeMap::new(), Vec::new(), Vec::new());
        for driver in drivers() {
            match driver.way_in {
                WayIn::Node(scripts) => node.extend(scripts.iter().copied()),
                WayIn::Python(names) => python.extend(names),
                WayIn::Ruby(names) => ruby.extend(names),
                WayIn::Path(_) => {}
            }
        }
        let (shims, limits_turbo) = (self.path(SHIMS), options.may_excuse || options.without_cache);
        let settings = json!({"stand_in": stand_in, "shims": shims, "limits_turbo": limits_turbo, "node": node});
        // These two are lines, since loading a library for JSON would pin its version for the user's program.
        let lines = |names: &[&str]| format!("{}\n{}", names.join(" "), stand_in.join("\n"));
        write_files(
            self.folder,
            &[
                ("meet.cjs", include_str!("meet.cjs").into()),
                ("settings.json", settings.to_string()),
                ("python/sitecustomize.py", include_str!("sitecustomize.py").into()),
                ("python/settings.txt", lines(&python)),
                ("ruby/mcp_qa_meet.rb", include_str!("mcp_qa_meet.rb").into()),
                ("ruby/settings.txt", lines(&ruby)),
            ],
        )
    }
}

/// For an `mcp-qa run` within the command of another, which leaves the runners to the inner one.
pub fn outside_any_meeting(variables: &Variables) -> Variables {
    variables
        .get(MEETING)
        .map_or(variables.clone(), |outer| WaysIn::at(outer.as_ref()).without(variables))
}

/// What to set and what to remove, to get from `before` to `after`.
pub fn changes(before: &Variables, after: &Variables) -> Vec<(String, Option<String>)> {
    let names = before.keys().chain(after.keys().filter(|name| !before.contains_key(*name)));
    let changed = names.filter(|name| before.get(*name) != after.get(*name));
    changed.map(|name| (name.clone(), after.get(name).cloned())).collect()
}

/// The runners that are met by a shim.
fn programs() -> impl Iterator<Item = &'static str> {
    drivers()
        .flat_map(|driver| if let WayIn::Path(names) = driver.way_in { names } else { &[] })
        .copied()
}

/// Takes `env NAME=value` off the front of a command, where it would replace a way in.
fn take_assignments(words: &mut Vec<String>, variables: &mut Variables) {
    let assignments =
        words[1..].iter().map_while(|word| word.split_once('=').filter(|_| !word.starts_with('-')));
    let assignments =
        Vec::from_iter(assignments.map(|(name, value)| (name.to_owned(), value.to_owned())));
    if words[0] == "env"
        && words.get(assignments.len() + 1).is_some_and(|word| !word.starts_with('-'))
    {
        words.drain(..=assignments.len());
        variables.extend(assignments);
    }
}

/// A runner whose failure is excused exits with 0, which no cache may keep. A hunt wants no cached result.
fn limit_task_caches(variables: &mut Variables, options: Options) {
    let turbo = match variables.get("TURBO_CACHE") {
        _ if options.without_cache => "local:,remote:".into(),
        _ if !options.may_excuse => return,
        theirs => theirs.map_or("local:r,remote:r".into(), |theirs| theirs.replace('w', "")),
    };
    variables.insert("TURBO_CACHE".into(), turbo);
    // Nx has no setting that only reads.
    variables.insert("NX_SKIP_NX_CACHE".into(), "true".into());
}

fn put_first(variables: &mut Variables, name: &str, item: String, separator: char) {
    // Windows spells it `Path`.
    let known = variables.keys().find(|it| cfg!(windows) && it.eq_ignore_ascii_case(name));
    let name = known.cloned().unwrap_or(name.into());
    let others = variables.get(&name).map(|list| without_item(list, &item, separator));
    let others = others.filter(|others| !others.is_empty());
    variables
        .insert(name, others.map_or(item.clone(), |others| format!("{item}{separator}{others}")));
}

/// A variable that held nothing else goes too.
fn remove(variables: &Variables, items: &[(String, char)]) -> Variables {
    let clean = |(name, value): (&String, &String)| {
        let rest = items
            .iter()
            .fold(value.clone(), |list, (item, separator)| without_item(&list, item, *separator));
        (!rest.is_empty() || value.is_empty()).then(|| (name.clone(), rest))
    };
    variables.iter().filter_map(clean).collect()
}

fn without_item(list: &str, item: &str, separator: char) -> String {
    let (mut padded, item) =
        (format!("{separator}{list}{separator}"), format!("{separator}{item}{separator}"));
    while padded.contains(&item) {
        padded = padded.replace(&item, &separator.to_string());
    }
    padded.get(1..padded.len() - 1).unwrap_or("").to_owned()
}

#[cfg(unix)]
fn write_shim(file: &Path, words: &[String]) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let command = shlex::try_join(words.iter().map(String::as_str)).map_err(io::Error::other)?;
    fs::write(file, format!("#!/bin/sh\nexec {command} \"$@\"\n"))?;
    fs::set_permissions(file, fs::Permissions::from_mode(0o755))
}

/// Windows starts no script in a program's place, so there only the command itself is met.
#[cfg(not(unix))]
fn write_shim(_: &Path, _: &[String]) -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variables(pairs: &[(&str, &str)]) -> Variables {
        pairs.iter().map(|(name, value)| ((*name).into(), (*value).into())).collect()
    }

    #[test]
    fn the_tests_get_the_variables_that_they_would_have_had() {
        let theirs = variables(&[("PATH", "/bin"), ("NODE_OPTIONS", "--require a"), ("EMPTY", "")]);
        for folder in ["/tmp/a", "/tmp/it's a folder"] {
            let ways_in = WaysIn::at(Path::new(folder));
            let mut opened = ways_in.with_shims(ways_in.with_hooks(theirs.clone()));
            assert_eq!(ways_in.behind_shim("node", &[], &opened), opened);
            assert!(opened["NODE_OPTIONS"].replace('"', "").ends_with("meet.cjs --require a"));
            opened.insert("COPY".into(), opened["PATH"].clone());
            let changed = changes(&theirs, &ways_in.without(&opened));
            assert_eq!(changed, [("COPY".into(), Some("/bin".into()))]);
        }
    }

    #[test]
    fn only_plain_assignments_are_taken_from_env() {
        for (line, left, taken) in [
            ("env A=1 B=a=b go test C=3", "go test C=3", 2),
            ("env -u A B=1 go", "env -u A B=1 go", 0),
            ("env A=1", "env A=1", 0),
            ("make A=1 test", "make A=1 test", 0),
        ] {
            let (mut words, mut variables) = (shlex::split(line).unwrap(), Variables::new());
            take_assignments(&mut words, &mut variables);
            assert_eq!((words.join(" "), variables.len()), (left.into(), taken));
        }
    }
}
