package dev.weir.core.input;

import dev.weir.core.config.Node;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a command line says about reading its files.
 *
 * @param format an extension to go by instead of the files' own
 * @param keys those of {@link ReadOptions}, as a contract's {@code from} would have them
 */
public record InputHints(@Nullable String format, Map<String, String> keys) {
  public static final InputHints NONE = new InputHints(null, Map.of());

  public InputHints {
    format = format == null ? null : format.toLowerCase(Locale.ROOT);
  }

  /** The options, with these keys in place of their own. */
  public ReadOptions over(ReadOptions options) {
    return keys.isEmpty()
        ? options
        : options.with(
            key ->
                Optional.ofNullable(keys.get(key))
                    .map(text -> Node.scalar("--" + key, Node.Kind.TEXT, text)));
  }
}
