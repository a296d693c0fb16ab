package dev.weir.core.gate;

import dev.weir.core.contract.DeliveredColumns;
import dev.weir.core.input.DataFile;
import dev.weir.core.sql.Field;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Type;
import dev.weir.core.typing.SpellingMemory;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Holds what the shaping of some records depends on, beside the records and the contract.
 *
 * @param files those that the records come from, in the order of their positions
 * @param known the table's columns, which settle what the contract leaves open
 * @param omitsNulls see {@link Format#omitsNulls}
 * @param backfill null unless the delivery has been published before
 * @param arrival the moment that {@code compute} takes for now
 * @param edits the cells that an operator has corrected
 */
record ReadContext(
    Purpose purpose,
    List<DataFile> files,
    Schema known,
    SpellingMemory memory,
    boolean omitsNulls,
    @Nullable SchemaBackfill backfill,
    Instant arrival,
    RecordEdits edits) {

  enum Purpose {
    CHECK,
    /** No contract describes the files. */
    INFER,
    LOAD,
    LOAD_MESSAGES
  }

  boolean isStored() {
    return purpose == Purpose.LOAD || purpose == Purpose.LOAD_MESSAGES;
  }

  /** Returns the type of an undeclared column that has this one in its file. */
  Type undeclared(Type delivered) {
    return isStored() ? delivered.stored().orElse(delivered) : delivered;
  }

  Optional<Type> knownType(String column) {
    return known.find(column).map(Field::type).filter(type -> !type.equals(DeliveredColumns.OPEN));
  }

  /** Returns the number of files, where records without any count as one. */
  int fileCount() {
    return Math.max(1, files.size());
  }

  ReadContext of(List<DataFile> otherFiles, boolean otherOmitsNulls) {
    return new ReadContext(
        purpose, otherFiles, known, memory, otherOmitsNulls, backfill, arrival, edits);
  }

  ReadContext knowing(Schema types, SpellingMemory spellings) {
    return new ReadContext(purpose, files, types, spellings, omitsNulls, backfill, arrival, edits);
  }
}
