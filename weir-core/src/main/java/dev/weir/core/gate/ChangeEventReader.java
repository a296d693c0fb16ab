package dev.weir.core.gate;

import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Format;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.core.origin.Load;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;

/** Reads files that may hold change events, each of which wraps a row of the table. */
public interface ChangeEventReader {
  /** The extensions of the formats in which a record can hold another. */
  Set<String> EXTENSIONS = Set.of("json", "jsonl", "ndjson", "avro", "parquet", "pq", "orc");

  /**
   * Returns the rows inside the events, with a {@link RecordKinds#COLUMN}. If the files hold no
   * events, it returns what their format reads.
   *
   * @throws dev.weir.core.WeirException with {@code DATA_FAILED} if they are events that the
   *     contract cannot apply
   */
  Records read(
      Format format,
      List<DataFile> files,
      ReadOptions options,
      Contract contract,
      EngineSession session);

  /** Returns the reader, unless the files are to be taken as they are. */
  static Optional<ChangeEventReader> of(DataFile file, Contract contract) {
    boolean describesTable =
        !contract.columns().isEmpty() || contract.load().mode() == Load.Mode.MERGE;
    return describesTable && EXTENSIONS.contains(file.extension())
        ? ServiceLoader.load(ChangeEventReader.class, ChangeEventReader.class.getClassLoader())
            .findFirst()
        : Optional.empty();
  }
}
