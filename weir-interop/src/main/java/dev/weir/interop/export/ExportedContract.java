package dev.weir.interop.export;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import java.util.List;

/**
 * A contract in another language.
 *
 * @param notes a line for each part that the language cannot say, or says only roughly
 */
public record ExportedContract(String text, List<String> notes) {
  /** The languages, named as on the command line. */
  public static final List<String> FORMATS = List.of("avro", "json-schema", "odcs");

  public static ExportedContract of(Contract contract, String format) {
    return switch (format) {
      case "avro" -> AvroExporter.of(contract);
      case "json-schema" -> JsonSchemaExporter.of(contract);
      case "odcs" -> OdcsExporter.of(contract);
      default ->
          throw WeirException.invalid(
              "There is no format '"
                  + format
                  + "' to export to. "
                  + Names.suggest(format, FORMATS));
    };
  }
}
