package dev.weir.formats.xml;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.formats.keyed.Utf8Buffer;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the {@code <?xml ...?>} declaration at the top of a file. */
final class XmlDeclaration {
  private static final Pattern WHOLE = Pattern.compile("\\s*<\\?xml\\s[^<>]*\\?>");
  private static final Pattern ENCODING = Pattern.compile("encoding\\s*=\\s*[\"']([\\w.:-]+)[\"']");

  private XmlDeclaration() {}

  /** Returns the declared encoding, unless the declaration could not be ASCII in that encoding. */
  static @Nullable Charset encoding(Utf8Buffer buffer) {
    Matcher name = ENCODING.matcher(of(buffer));
    if (!name.find() || name.group(1).matches("(?i)utf-?(?:16|32).*|unicode")) {
      return null;
    }
    try {
      return Charset.forName(name.group(1));
    } catch (IllegalArgumentException e) {
      throw buffer.refusal(
          1,
          "the XML declares the unknown encoding '"
              + name.group(1)
              + "'. Set `encoding` to the file's encoding.");
    }
  }

  /** Hides the declaration from the parser, which would decode the UTF-8 a second time. */
  static void blank(Utf8Buffer buffer) {
    ByteBuffer head = buffer.head();
    for (int i = of(buffer).length() - 1; i >= 0; i--) {
      if (head.get(i) != '\n' && head.get(i) != '\r') {
        head.put(i, (byte) ' ');
      }
    }
  }

  private static String of(Utf8Buffer buffer) {
    Matcher whole = WHOLE.matcher(ISO_8859_1.decode(buffer.head()));
    return whole.lookingAt() ? whole.group() : "";
  }
}
