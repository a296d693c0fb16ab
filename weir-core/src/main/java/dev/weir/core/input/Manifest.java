package dev.weir.core.input;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.config.JsonConfigParser;
import dev.weir.core.config.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A sender's list of the files of one drop: JSON, or the output of {@code sha256sum} or {@code
 * md5sum}.
 *
 * @param files by path, as a source names them
 */
public record Manifest(Map<String, Entry> files, @Nullable String watermark) {
  public static final int MAX_BYTES = 16 << 20;

  private static final String DIGEST = "(?<digest>\\p{XDigit}{64}|\\p{XDigit}{32})";
  private static final List<Pattern> LINES =
      List.of(
          Pattern.compile(DIGEST + "[ \\t][ *]?(?<name>.+)"),
          Pattern.compile("(?:SHA(?:2-)?256|MD5) ?\\((?<name>.+)\\) ?= ?" + DIGEST + "\\s*"));

  /** A file that the manifest lists. Its digest is in lower case. */
  public record Entry(String path, @Nullable String digest, @Nullable Long rows) {
    /** Returns Java's name for the digest's algorithm. */
    public String algorithm() {
      return digest != null && digest.length() == 32 ? "MD5" : "SHA-256";
    }
  }

  /**
   * Reads the manifest at a path. It is empty if the text stops short, as one does that is still
   * being written.
   *
   * @throws WeirException if no further text could make it right
   */
  public static Optional<Manifest> parse(byte[] bytes, String path) {
    boolean isUtf16 = bytes.length > 1 && (bytes[0] & 0xFE) == 0xFE && (bytes[1] & 0xFE) == 0xFE;
    String text = new String(bytes, isUtf16 ? UTF_16 : UTF_8).replaceFirst("^\\uFEFF", "");
    if (text.isBlank()) {
      return Optional.empty();
    }
    return text.stripLeading().startsWith("{") ? json(text, path) : listing(text, path);
  }

  private static Optional<Manifest> json(String text, String path) {
    Node root;
    try {
      root = JsonConfigParser.parse(text, path);
    } catch (WeirException e) {
      if (!text.stripTrailing().endsWith("}") || e.getMessage().contains("end-of-input")) {
        return Optional.empty();
      }
      throw e;
    }
    Map<String, Entry> files = new LinkedHashMap<>();
    for (Node file : root.require("files").items()) {
      // Senders add keys of their own, but a misspelt one of ours would turn a test off.
      for (Node.Entry key : file.entries()) {
        String name = key.name();
        for (String known : List.of("sha256", "md5", "rows")) {
          if (!name.equals(known) && Names.loose(name).equals(known)) {
            throw key.key().error("write '" + name + "' as '" + known + "'.");
          }
        }
      }
      Node name = file.require("name");
      String resolved = resolve(name, path);
      Optional<String> digest =
          file.get("sha256")
              .map(node -> digest(node, 64))
              .or(() -> file.get("md5").map(node -> digest(node, 32)));
      Long rows = file.get("rows").map(Node::count).orElse(null);
      add(files, new Entry(resolved, digest.orElse(null), rows), name);
    }
    return Optional.of(new Manifest(files, root.get("watermark").map(Node::text).orElse(null)));
  }

  private static Optional<Manifest> listing(String text, String path) {
    Map<String, Entry> files = new LinkedHashMap<>();
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).stripLeading();
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      String place = path + ":" + (i + 1);
      boolean isEscaped = line.startsWith("\\");
      Matcher parts =
          LINES.stream()
              .map(form -> form.matcher(isEscaped ? line.substring(1) : line))
              .filter(Matcher::matches)
              .findFirst()
              .orElse(null);
      if (parts == null && i == lines.size() - 1 && !text.endsWith("\n")) {
        return Optional.empty();
      }
      if (parts == null) {
        throw WeirException.invalid(
            place + ": expected JSON, or a SHA-256 or MD5 checksum and a file's name.");
      }
      String written = parts.group("name");
      Node name =
          Node.scalar(place, Node.Kind.TEXT, isEscaped ? written.replace("\\\\", "\\") : written);
      add(
          files,
          new Entry(resolve(name, path), parts.group("digest").toLowerCase(Locale.ROOT), null),
          name);
    }
    // "sha256sum * > SUMS" lists the listing too, as it was before it was written.
    files.remove(path);
    return files.isEmpty() ? Optional.empty() : Optional.of(new Manifest(files, null));
  }

  private static void add(Map<String, Entry> files, Entry entry, Node name) {
    Entry twin = files.put(entry.path(), entry);
    if (twin != null && !twin.equals(entry)) {
      throw name.error("'" + name + "' is listed twice, with different values.");
    }
  }

  private static String digest(Node node, int length) {
    if (!node.text().matches("\\p{XDigit}{" + length + "}")) {
      throw node.expected(length + " hexadecimal digits");
    }
    return node.text().toLowerCase(Locale.ROOT);
  }

  /** A backslash counts as a slash, as senders on Windows mean it. */
  private static String resolve(Node name, String manifest) {
    String text = name.text().replace('\\', '/');
    if (text.startsWith("/")
        || text.chars().anyMatch(Character::isISOControl)
        || List.of(text.split("/", -1)).contains("..")
        || FileNames.normal(text).isEmpty()) {
      throw name.expected("the name of a file within the manifest's folder");
    }
    return DataFile.beside(manifest, FileNames.normal(text));
  }
}
