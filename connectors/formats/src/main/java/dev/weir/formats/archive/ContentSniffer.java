package dev.weir.formats.archive;

import dev.weir.core.input.DataFile;
import dev.weir.core.input.FileHead;
import dev.weir.core.input.Format;
import java.util.Comparator;
import java.util.Optional;

/** Tells from a file's bytes which kind of archive it is, or else asks the formats what it is. */
public final class ContentSniffer {
  private static final int TAR_MAGIC_AT = 257;

  private ContentSniffer() {}

  /** Returns the extension that the file should have. A workbook is a zip to this method. */
  static String extensionOf(DataFile file) {
    FileHead head = FileHead.of(file);
    return archiveOf(head).orElseGet(() -> clearestMatch(head).matchedExtension());
  }

  /** Returns the extension that the file should have, unless it may be text. */
  public static Optional<String> binaryExtensionOf(DataFile file) {
    FileHead head = FileHead.of(file);
    Format format = clearestMatch(head);
    return format.match(head) == Format.Match.SIGNATURE
        ? Optional.of(format.matchedExtension())
        : archiveOf(head);
  }

  public static boolean isZip(FileHead head) {
    return head.start().startsWith("PK\3\4") || head.start().startsWith("PK\5\6");
  }

  private static Format clearestMatch(FileHead head) {
    return Format.all().max(Comparator.comparing(format -> format.match(head))).orElseThrow();
  }

  private static Optional<String> archiveOf(FileHead head) {
    String start = head.start();
    if (start.startsWith("\u001f\u008b")) {
      return Optional.of("gz");
    } else if (start.startsWith("(\u00b5/\u00fd") || start.startsWith("P*M\u0018")) {
      return Optional.of("zst");
    } else if (isZip(head)) {
      return Optional.of("zip");
    }
    boolean isTar =
        start.startsWith("ustar\0", TAR_MAGIC_AT) || start.startsWith("ustar  \0", TAR_MAGIC_AT);
    return isTar ? Optional.of("tar") : Optional.empty();
  }
}
