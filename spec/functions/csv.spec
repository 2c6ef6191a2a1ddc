// The struct that a CSV record spells, in the type that a schema names. It takes the options of the CSV reader.
scalar from_csv(exact csv string, const schema any, const optional options any) any {
    is ignores_collation, zoned; null if_first; bind parsedCSV; display "from_csv({csv})"; raises MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION; kernel fromCSV
}

// A struct as a CSV record. It takes the options of the CSV writer.
scalar to_csv(x any, const optional options any) string {
    is ignores_collation, zoned; null always; bind printedRow; display "to_csv({x})"; kernel toCSV
}

// The type that the CSV reader infers for a record.
scalar schema_of_csv(const exact csv string, const optional options any) string {
    null never; bind sampleText; display "schema_of_csv({csv})"; kernel csvSchema
}
