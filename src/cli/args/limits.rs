//! A flag for each of the gate's rules.

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use crate::model::Rate;
use crate::policy::rules::RULES;
use crate::policy::{Limits, Unit, Value};

impl Args for Limits {
    fn augment_args(command: Command) -> Command {
        command.args(RULES.map(|rule| {
            let flag = Arg::new(rule.name).long(rule.name.replace('_', "-")).help(rule.help);
            match rule.unit {
                Unit::Count => {
                    flag.value_name("N").value_parser(|text: &str| text.parse().map(Value::Count))
                }
                // So that a negative rate is told its range, and not taken for a flag.
                Unit::Rate => flag
                    .value_name("R")
                    .allow_negative_numbers(true)
                    .value_parser(|text: &str| text.parse::<Rate>().map(Value::from)),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Limits {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = RULES.iter().filter_map(|rule| Some((rule, *matches.get_one(rule.name)?)));
        Ok(given.fold(Self::default(), |limits, (rule, limit)| limits.with(rule, limit)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
