//! Programs that only start another one, and hand it their arguments and variables.

const UV_FLAGS: &str = "--with -w --with-editable --with-requirements --from --extra --no-extra \
    --group --no-group --only-group --python -p --package --project --directory --env-file \
    --config-file --cache-dir --index --default-index --index-url -i --extra-index-url --find-links \
    -f --index-strategy --resolution --prerelease --exclude-newer --link-mode --color \
    --upgrade-package -P --reinstall-package --refresh-package --python-platform";

/// Each wrapper's words, and its flags that take a value.
const WRAPPERS: [(&str, &str); 25] = [
    ("env", "-u --unset"),
    ("cross-env", ""),
    ("time", "-f -o"),
    ("nice", "-n"),
    ("timeout", "-k --kill-after -s --signal"),
    ("xvfb-run", "-s --server-args -n --server-num -e --error-file"),
    ("npx", "-p --package"),
    ("npm exec", "-p --package"),
    ("pnpm exec", ""),
    ("pnpm dlx", ""),
    ("pnpm", ""),
    ("yarn exec", ""),
    ("yarn run", ""),
    ("yarn", ""),
    ("bunx", ""),
    ("node", "-r --require --import --loader"),
    ("uv run", UV_FLAGS),
    ("uvx", UV_FLAGS),
    ("poetry run", "-C --directory -P --project"),
    ("pipenv run", ""),
    ("pdm run", "-p --project --venv"),
    ("python", "-W -X"),
    ("py", "-W -X"),
    ("coverage run", "--source --include --omit --rcfile --data-file --concurrency --context"),
    ("bundle exec", ""),
];

const PACKAGE_MANAGERS: [&str; 4] = ["npm", "npx", "pnpm", "yarn"];

/// Whether a package manager's flag makes it run elsewhere, or once for each of several packages.
pub fn is_for_other_packages(flag: &str) -> bool {
    let flags =
        "-w -ws --workspace --workspaces --prefix -r --recursive -F --filter -C --dir --cwd";
    flags.split(' ').any(|known| flag.split('=').next() == Some(known))
}

/// After it comes the name of a script in `package.json`, and not a program.
pub fn is_nodes_run_flag(flag: &str) -> bool {
    flag.split('=').next() == Some("--run")
}

/// `python` for `.venv/bin/python3.12`, and `npx` for `NPX.CMD`.
pub fn bare_name(program: &str) -> String {
    let name = program.rsplit(['/', '\\']).next().unwrap_or(program).to_ascii_lowercase();
    let name = [".exe", ".cmd", ".bat", ".js", ".mjs"]
        .iter()
        .find_map(|end| name.strip_suffix(end))
        .unwrap_or(&name);
    // `jest@29` is how npx is told a version.
    let name = name.split('@').next().unwrap_or(name);
    match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" | "pypy" => "python".to_owned(),
        _ => name.to_owned(),
    }
}

/// How many of the first `words` are one wrapper with its flags, or a variable's assignment.
pub fn wrapper_length(words: &[String]) -> Option<usize> {
    let (first, rest) = words.split_first()?;
    if first
        .split_once('=')
        .is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
    {
        return Some(1);
    }
    let program = bare_name(first);
    WRAPPERS.iter().find_map(|(wrapper, flags)| {
        let mut length = match wrapper.split_once(' ') {
            None if *wrapper == program => 1,
            Some((name, command)) if name == program && rest.first()? == command => 2,
            _ => return None,
        };
        while let Some(flag) = words.get(length).filter(|word| word.starts_with('-')) {
            // After `-c` comes a program's text, which is no command.
            if flag == "-c"
                || flag == "--call"
                || program == "node" && is_nodes_run_flag(flag)
                || PACKAGE_MANAGERS.contains(&&*program) && is_for_other_packages(flag)
            {
                return None;
            }
            length += 1 + usize::from(flags.split(' ').any(|known| known == flag));
        }
        // Its first word is the time.
        length += usize::from(program == "timeout");
        (length < words.len()).then_some(length)
    })
}
