package dev.weir.duckdb;

import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineException.Fault;
import dev.weir.core.sql.Position;
import java.sql.SQLException;
import java.util.regex.Pattern;

/** Turns DuckDB's errors into {@link EngineException}s that say what is at fault. */
final class DuckDbErrors {
  private static final Pattern BAD_PARQUET =
      Pattern.compile(
          "^(?:Invalid|Invalid Input|IO) Error: (?:Out of"
              + " buffer|TProtocolException|MAP_KEY_VALUE|BYTE_STREAM_SPLIT|Failed to read"
              + " file|Could not read enough bytes|Parquet file is likely corrupted)");

  private DuckDbErrors() {}

  static EngineException translate(SQLException e) {
    // The excerpt after LINE shows our own SQL, which means nothing to the user.
    String message =
        String.valueOf(e.getMessage())
            .replaceFirst("(?s)^.*closed pending query result\\s+Error: ", "")
            .replaceFirst("(?s)\\s+LINE \\d+:.*", "")
            .replaceAll("(?:, )?\"" + Position.RESERVED_PREFIX + "[^\"]*\"(?=[,\\s]|$)", "")
            .replace(": , ", ": ")
            .strip();
    if (BAD_PARQUET.matcher(message).find()) {
      return EngineException.damagedFile(
          "a Parquet file is damaged, or written in a way that DuckDB does not read ("
              + oneLine(message.replaceFirst("^[\\w ]+ Error: ", ""))
              + "). Have it written again, with snappy or zstd and the usual encodings.",
          e);
    }
    String kind = message.replaceFirst("(?s) Error:.*", "");
    String firstLine = message.lines().findFirst().orElse("");
    return switch (kind) {
      case "Parser", "Binder", "Catalog", "Not implemented" -> {
        String reason = message.substring(message.indexOf(':') + 1);
        yield new EngineException(
            Fault.QUERY, oneLine(reason.replaceFirst("(?s)\\s+Candidate functions:.*", "")), e);
      }
      case "Out of Memory" ->
          new EngineException(
              Fault.MACHINE,
              firstLine + ". Allow more with --memory, or free disk space for spilling.",
              e);
      case "IO", "INTERNAL", "FATAL" -> new EngineException(Fault.MACHINE, firstLine, e);
      default -> new EngineException(Fault.DATA, oneLine(message), e);
    };
  }

  private static String oneLine(String message) {
    return message.strip().replaceAll("\\s*\\R\\s*", " ");
  }
}
