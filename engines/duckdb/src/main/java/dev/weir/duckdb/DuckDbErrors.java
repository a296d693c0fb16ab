package dev.weir.duckdb;

import dev.weir.core.WeirException;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.config.Node;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineException.Fault;
import dev.weir.core.sql.Position;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Optional;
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
    return translate(e, "");
  }

  /** Also notes where in the statement the fault lies, if DuckDB says that. */
  static EngineException translate(SQLException e, String statement) {
    String text =
        String.valueOf(e.getMessage())
            .replaceFirst("(?s)^.*closed pending query result\\s+Error: ", "");
    Node details = details(text).orElse(null);
    if (details == null) {
      // The excerpt after LINE shows our own SQL, which means nothing to the user.
      return classify(text.replaceFirst("(?s)\\s+LINE \\d+:.*", ""), e);
    }
    String kind = details.text("exception_type", "");
    EngineException failure =
        classify(kind + " Error: " + details.text("exception_message", ""), e);
    int position = position(details);
    // The parser counts code points, and every later step counts bytes.
    if (position < 0 || kind.equals("Parser")) {
      return position < 0 ? failure : failure.pointingAtCodePoint(statement, position);
    }
    byte[] bytes = statement.getBytes(StandardCharsets.UTF_8);
    return position > bytes.length
        ? failure
        : failure.pointingAt(
            statement, new String(bytes, 0, position, StandardCharsets.UTF_8).length());
  }

  /** Returns the position that an error in JSON gives, or -1. */
  static int position(Node details) {
    return details.get("position").flatMap(Node::asNumber).map(BigDecimal::intValue).orElse(-1);
  }

  /** The driver's own errors, and those from before a connection is set up, are not in JSON. */
  private static Optional<Node> details(String text) {
    String json = text.replaceFirst("^[\\w ]+ Error: ", "");
    try {
      return json.startsWith("{")
          ? Optional.of(JsonConfigParser.parse(json, "error"))
              .filter(found -> found.has("exception_type"))
          : Optional.empty();
    } catch (WeirException notJson) {
      return Optional.empty();
    }
  }

  private static EngineException classify(String text, SQLException e) {
    String message =
        text.replaceAll("(?:, )?\"" + Position.RESERVED_PREFIX + "[^\"]*\"(?=[,\\s]|$)", "")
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
