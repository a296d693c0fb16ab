package dev.weir.core.gate;

import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Format;
import dev.weir.core.origin.Topic;
import dev.weir.core.settings.Settings;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the ranges of a {@link Topic}. Each message is fitted to the table by itself. */
public interface TopicRangeFormat extends Format {
  /**
   * Reads one range into the {@code expected} columns, which are null where a message omits them.
   *
   * @param required those that {@code delete_when} reads undeclared, which no message may omit
   * @param removed columns that the table has and its contract no longer declares
   * @param project to ask its registry for schemas that the range lacks; null to ask none
   * @throws WeirException with {@code DATA_FAILED} if it records a loss, or a schema does not fit
   */
  MessageRecords read(
      DataFile file,
      Contract contract,
      List<String> expected,
      List<String> required,
      Set<String> removed,
      @Nullable Settings project,
      EngineSession session);
}
