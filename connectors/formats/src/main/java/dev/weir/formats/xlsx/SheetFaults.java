package dev.weir.formats.xlsx;

import dev.weir.core.ContractEdit;
import dev.weir.core.Scratch;
import dev.weir.core.input.Records;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Relation;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Collects why rows of a sheet are malformed, and the edits of the contract that could help. */
final class SheetFaults implements AutoCloseable {
  final Set<ContractEdit> suggestions = new LinkedHashSet<>();

  private final StagingWriter out;
  private final Set<String> ofRow = new LinkedHashSet<>();
  private final int file;
  private boolean isEmpty = true;

  SheetFaults(Scratch scratch, int file) {
    this.out = new StagingWriter(scratch, List.of(Records.REASON));
    this.file = file;
  }

  void add(String reason, ContractEdit... edits) {
    ofRow.add(reason);
    Collections.addAll(suggestions, edits);
  }

  /** Gives this row the reasons that were added since the last. */
  void endRow(long row) {
    if (!ofRow.isEmpty()) {
      out.add(Position.of(file, row), List.of(String.join("; ", ofRow)));
      ofRow.clear();
      isEmpty = false;
    }
  }

  /** Returns the positions and reasons, which can be read once this is closed, if there are any. */
  Optional<Relation> relation() {
    return isEmpty ? Optional.empty() : Optional.of(out.relation());
  }

  @Override
  public void close() {
    out.close();
  }
}
