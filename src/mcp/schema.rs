//! Schemas in the small part of JSON Schema that every client accepts.
//!
//! References, `const`, unions, nullable types and numeric formats each break some client or
//! make it warn.

use rmcp::model::JsonObject;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::Value;

use super::page::{Cut, Paging};

pub fn input<Request: JsonSchema>(required: &[&str]) -> JsonObject {
    let mut schema = joined::<Request, Paging>(SchemaSettings::draft2020_12().for_deserialize());
    schema.insert("required".into(), required.into());
    schema.insert("additionalProperties".into(), false.into());
    schema
}

pub fn output<Answer: JsonSchema>() -> JsonObject {
    joined::<Answer, Cut>(SchemaSettings::draft2020_12().for_serialize())
}

/// The schema of `A`, with the optional fields of `B` too.
fn joined<A: JsonSchema, B: JsonSchema>(mut settings: SchemaSettings) -> JsonObject {
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    let mut generator = settings.with_transform(RecursiveTransform(simplify)).into_generator();
    let (mut schema, mut more) =
        (generator.root_schema_for::<A>(), generator.root_schema_for::<B>());
    if let (Some(Value::Object(fields)), Some(Value::Object(more))) =
        (schema.get_mut("properties"), more.remove("properties"))
    {
        fields.extend(more);
    }
    schema.remove("description");
    std::mem::take(schema.ensure_object())
}

fn simplify(schema: &mut Schema) {
    for noise in ["format", "default", "title"] {
        schema.remove(noise);
    }
    // What is unknown is left out, never null.
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(kind) = schema.get_mut("type")
        && let Some(only) =
            kind.as_array().and_then(|kinds| kinds.iter().find(|kind| *kind != "null"))
    {
        *kind = only.clone();
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}
