//! The command line: flags in, text and an exit code out.

mod args;
mod console;
mod demo;
mod error;
mod files;
mod github;
mod lookup;
mod processes;
mod progress;

use std::ffi::OsString;
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::CommandFactory;

use self::args::{Cli, Command, Format, JudgeArgs, QuarantineCommand};
use self::console::Console;
use self::error::Error;
use self::processes::Processes;
use self::progress::Progress;
use crate::answer::{GateAnswer, SplitAnswer};
use crate::execute::{Executor, meeting, process};
use crate::model::{Code, Decision};
use crate::render::terminal;
use crate::text::secrets;
use crate::{commands, host};

const GATE_FAILED: u8 = 1;
const COULD_NOT_JUDGE: u8 = 2;
/// As a shell says it.
const NOT_STARTED: u8 = 127;

/// What is left to do once the command line has had its turn.
pub enum Next {
    Exit(ExitCode),
    Serve { root: Option<PathBuf> },
}

pub fn run() -> Next {
    let arguments = Vec::from_iter(std::env::args_os());
    if arguments.get(1).is_some_and(|first| first == meeting::FLAG) {
        return Next::Exit(stand_in(&arguments[2..]));
    }
    if arguments.get(1).is_some_and(|first| first == process::BUSY_FLAG) {
        process::stay_busy();
        return Next::Exit(ExitCode::SUCCESS);
    }
    secrets::learn_environment(host::variables());
    let cli = match Cli::from_arguments() {
        Ok(cli) => cli,
        Err(error) => {
            console::usage(&error);
            if error.use_stderr() {
                files::clear_earlier_answers(&arguments);
            }
            return Next::Exit(if error.use_stderr() { COULD_NOT_JUDGE } else { 0 }.into());
        }
    };
    secrets::learn_named(&cli.mask);
    if let Command::Mcp { root } = cli.command {
        return Next::Serve { root };
    }
    let console = Console::new(cli.color);
    Next::Exit(match execute(&cli.command, &console) {
        Ok(Decision::Pass) if console.is_cut_short() => COULD_NOT_JUDGE.into(),
        Ok(Decision::Pass) => ExitCode::SUCCESS,
        Ok(Decision::Fail) => GATE_FAILED.into(),
        Err(error) => {
            console.error(&error.to_string());
            COULD_NOT_JUDGE.into()
        }
    })
}

fn stand_in(arguments: &[OsString]) -> ExitCode {
    match meeting::stand_in(arguments, host::variables()) {
        Ok(code) => u8::try_from(code).unwrap_or(u8::MAX).into(),
        Err(error) => {
            let program = arguments.get(1).map(|name| name.to_string_lossy()).unwrap_or_default();
            fail(&format!("{program} could not be started: {error}"));
            NOT_STARTED.into()
        }
    }
}

/// Reports an error from outside the command line.
pub fn fail(message: &str) -> ExitCode {
    Console::new(clap::ColorChoice::Auto).error(message);
    COULD_NOT_JUDGE.into()
}

fn execute(command: &Command, console: &Console) -> Result<Decision, Error> {
    let progress = Progress::new();
    let context = &host::context(host::workspace()?, &progress);
    if let Err(error) = prepare_outputs(command, context) {
        command.judge().inspect(|args| github::publish(Err(error.to_string()), args, console));
        return Err(error);
    }
    let for_reports = || host::for_reports(context, files::is_ours);
    // The bar for reading would run into a runner's output.
    let context_without_bar = || {
        host::workspace()
            .map(|workspace| host::for_tests(host::context(workspace, &()), files::is_ours))
    };
    match command {
        Command::Parse(args) => {
            let answer = progress.after(commands::parse(&args.request(), context))?;
            console.last_answer(answer, &args.output, false);
        }
        Command::Flaky(args) => {
            let answer = progress.after(commands::flaky(&args.request(), context))?;
            console.last_answer(answer, &args.output, args.all);
        }
        Command::Health(args) => {
            let answer = progress.after(commands::health(&args.request(), context))?;
            console.last_answer(answer, &args.output, false);
        }
        Command::Explain(args) => {
            let answer = progress.after(commands::explain(&args.request(), context))?;
            console.answer(&answer, &args.output, false);
        }
        Command::Record(args) => {
            let answer = progress.after(commands::record(&args.request(), &for_reports()))?;
            console.answer(&answer, &args.output, false);
        }
        Command::Quarantine(command) => {
            let (answer, output) = match command {
                QuarantineCommand::Add(args) => {
                    (commands::add_quarantine(&args.request(), context), &args.entry.output)
                }
                QuarantineCommand::Remove(args) => {
                    (commands::remove_quarantine(&args.request(), context), &args.output)
                }
                QuarantineCommand::List(args) => {
                    (commands::list_quarantines(&args.request(), context), &args.output)
                }
            };
            console.answer(&progress.after(answer)?, output, false);
        }
        Command::Split(args) => {
            let answer = progress.after(commands::split(&args.request(), context))?;
            match answer.index.filter(|_| args.output.is_table()) {
                Some(index) => {
                    console.write_files(&answer, &args.output.files, args.output.extent(false));
                    list_shard(&answer, index, console);
                }
                None => console.answer(&answer, &args.output, false),
            }
        }
        Command::Gate(args) => {
            let result = progress.after(commands::gate(&args.request(), &for_reports()));
            result.iter().for_each(|answer| console.answer(answer, &args.judge.output, false));
            return announce(result, |answer| answer, &args.judge, console);
        }
        Command::Run(args) => {
            let context = &context_without_bar()?;
            let result = commands::run(&args.request(), &Processes::for_run(console)?, context);
            match &result {
                Ok(answer) if args.judge.output.is_table() => {
                    let extent = args.judge.output.extent(false);
                    console.write_files(answer, &args.judge.output.files, extent);
                    console.print(&terminal::draw_run(answer, extent, console.terminal));
                }
                Ok(answer) => console.answer(answer, &args.judge.output, false),
                Err(_) => {}
            }
            return announce(result, |answer| &answer.gate, &args.judge, console);
        }
        Command::Hunt(args) => {
            let processes = Processes::with_bar(console)?;
            let answer = commands::hunt(&args.request(), &processes, &context_without_bar()?);
            processes.clear_bar();
            let answer = answer?;
            console.answer(&answer, &args.output, args.all);
            let decision = answer.decision.unwrap_or(Decision::Pass);
            return if processes.is_told_to_stop() { Err(Error::Stopped) } else { Ok(decision) };
        }
        Command::Diagnose(args) => {
            let processes = Processes::with_bar(console)?;
            let answer = commands::diagnose(&args.request(), &processes, &context_without_bar()?);
            processes.clear_bar();
            console.answer(&answer?, &args.output, false);
        }
        Command::Demo { files: outputs } => {
            if outputs.iter().any(|file| file.format == Format::Junit) {
                return Err(Error::NoJunit);
            }
            files::prepare(outputs, Ok(Vec::new()), context)?;
            demo::run(outputs, console)?;
        }
        Command::Lookup { codes } => {
            let entries = Vec::from_iter(codes.iter().map(|code| lookup::entry(code) + "\n"));
            let width = usize::from(console.terminal.width);
            console.print(&textwrap::fill(&entries.join("\n"), width));
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "mcp-qa", &mut script);
            console.print(&String::from_utf8_lossy(&script));
        }
        Command::Mcp { .. } => {}
    }
    Ok(Decision::Pass)
}

fn prepare_outputs(command: &Command, context: &commands::Context) -> Result<(), Error> {
    let Some(output) = command.output() else { return Ok(()) };
    let is_of_one_run = command.judge().is_some() || matches!(command, Command::Parse(_));
    if output.has(Format::Junit) && !is_of_one_run {
        Err(Error::NoJunit)
    } else if output.files.is_empty() {
        Ok(())
    } else {
        files::create_history_before_outputs(&output.files, command.history_folder(), context);
        files::prepare(&output.files, command.inputs(context), context)
    }
}

/// Only the units go to standard output, where a script takes them for a runner's arguments.
fn list_shard(answer: &SplitAnswer, index: usize, console: &Console) {
    answer.problems.iter().for_each(|problem| console.warn(&problem.sentence()));
    let units = &answer.shards[index - 1].units;
    if units.is_empty() {
        console.warn(&format!(
            "shard {index} is empty, and a runner that is given no unit runs them all"
        ));
    }
    console.print(&units.iter().map(|unit| format!("{unit}\n")).collect::<String>());
}

/// Tells the CI system of an answer that holds a `gate`'s.
fn announce<A>(
    result: Result<A, commands::Error>,
    gate: impl Fn(&A) -> &GateAnswer,
    args: &JudgeArgs,
    console: &Console,
) -> Result<Decision, Error> {
    if let Ok(answer) = &result {
        // JSON and Markdown often go to a file, where nobody would see it.
        let unrecorded =
            gate(answer).problems.iter().filter(|problem| problem.code == Code::NotRecorded);
        unrecorded.for_each(|problem| console.warn(&problem.message));
    }
    let published = match result.as_ref().map(&gate) {
        Ok(answer) if answer.decision == Decision::Pass && console.is_cut_short() => {
            Err("the answer could not be written: see the log".into())
        }
        result => result.map_err(commands::Error::message),
    };
    github::publish(published, args, console);
    // Like `Console::last_answer`, this leaves the memory to the system.
    Ok(gate(&ManuallyDrop::new(result?)).decision)
}
