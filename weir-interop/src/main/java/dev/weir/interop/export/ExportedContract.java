package dev.weir.interop.export;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import java.util.List;

/**
 * Holds a contract that has been written as an Avro schema, a JSON Schema or ODCS.
 *
 * @param notes a line for each part that the format cannot express, or expresses only roughly
 */
public record ExportedContract(String text, List<String> notes) {
  /** The command line uses these names for the formats. */
  static final List<String> FORMATS = List.of("avro", "json-schema", "odcs");

  public static ExportedContract of(Contract contract, String format) {
    return switch (format) {
      case "avro" -> AvroExporter.of(contract);
      case "json-schema" -> JsonSchemaExporter.of(contract);
      case "odcs" -> OdcsExporter.of(contract);
      default ->
          throw WeirException.invalid(
              "There is no format '%s' to export to. %s"
                  .formatted(format, Names.suggest(format, FORMATS)));
    };
  }
}
