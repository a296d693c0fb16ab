package dev.weir.core.gate;

import dev.weir.core.Json;
import dev.weir.core.Plural;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Format;
import dev.weir.core.input.Records;
import dev.weir.core.input.Unpacker;
import dev.weir.core.origin.Origin;
import dev.weir.core.result.Sample;
import dev.weir.core.sql.Type;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The records of files that no contract describes, with the types that they have or that their
 * values suggest.
 */
public record InferredBatch(Batch batch) {
  /** Reads the named columns as the text that was delivered. */
  public static InferredBatch of(
      EngineSession session, List<DataFile> files, Collection<String> asText) {
    return of(session, files, asText, List.of());
  }

  public static InferredBatch of(
      EngineSession session,
      List<DataFile> files,
      Collection<String> asText,
      List<String> missing) {
    return typed(
        session,
        files,
        asText.stream().distinct().collect(Collectors.toMap(name -> name, name -> Type.TEXT)),
        missing);
  }

  /** Reads some columns as the given types, and leaves out the records that do not fit them. */
  public static InferredBatch typed(
      EngineSession session, List<DataFile> files, Map<String, Type> types, List<String> missing) {
    Map<String, Map<String, Object>> columns = new LinkedHashMap<>();
    types.forEach((name, type) -> columns.put(name, Map.of("type", type.toString())));
    return declared(session, files, columns, missing);
  }

  /** Splits files into records, with every column that any of them has. */
  public static Records records(EngineSession session, List<DataFile> files) {
    List<DataFile> plain = Unpacker.plain(files, session, note -> {});
    return Format.ofAll(plain)
        .read(plain, files.get(0).hints().over(Origin.none().readOptions()), session);
  }

  /** Reads some columns under the keys that a contract would give them. */
  public static InferredBatch declared(
      EngineSession session,
      List<DataFile> files,
      Map<String, Map<String, Object>> columns,
      List<String> missing) {
    Map<String, Object> keys = new HashMap<>(Map.of("extra_columns", "keep", "columns", columns));
    if (!missing.isEmpty()) {
      keys.put("missing", missing);
    }
    String json = Json.compact(keys);
    Contract contract =
        ContractReader.read("data", JsonConfigParser.parse(json, "the data's columns"), json);
    return new InferredBatch(new BatchReader(session, contract).readAlike(files));
  }

  /**
   * Returns what a contract's {@code parse} would say of a column that is not spelled in the plain
   * way.
   */
  public Optional<String> spelling(String column) {
    return Optional.ofNullable(batch.reading().readAs().get(column));
  }

  /** Returns a phrase such as "2 malformed records, the first at line 7". It holds no value. */
  public String invalidRecords() {
    Sample first =
        batch.findings().stream()
            .flatMap(finding -> finding.samples().stream())
            .findFirst()
            .orElseThrow();
    return Plural.of(batch.invalid(), "malformed record")
        + (batch.invalid() == 1 ? ", at line " : ", the first at line ")
        + first.line()
        + (first.file() == null ? "" : " of " + first.file())
        + " ("
        + first.reason()
        + ")";
  }
}
