package dev.weir.formats.archive;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.FileHead;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Opens a zip file within the limits, and verifies its entries as they are read. */
public final class VerifiedZip implements AutoCloseable {
  private static final int MOST_ENTRIES = 5_000;
  private static final int SPLIT_MARK_BYTES = 4;

  private final DataFile file;
  private final ZipFile zip;
  private final Map<String, ZipArchiveEntry> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public VerifiedZip(DataFile file) throws IOException {
    this.file = file;
    zip = ZipFile.builder().setPath(file.path()).get();
  }

  public String name() {
    return file.name();
  }

  /** Returns all entries but the folders, sorted by name. */
  List<ZipArchiveEntry> entries() throws IOException {
    List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
    entries.removeIf(ZipArchiveEntry::isDirectory);
    if (entries.size() > MOST_ENTRIES) {
      throw WeirException.badData(
          "%s holds %s, and the limit is %s. Send them in several archives."
              .formatted(name(), Plural.of(entries.size(), "file"), Plural.number(MOST_ENTRIES)));
    }
    // Only the last directory of a file is read, so the entries before its own would be lost.
    if (zip.getFirstLocalFileHeaderOffset() > SPLIT_MARK_BYTES
        && ContentSniffer.isZip(FileHead.of(file))) {
      throw WeirException.badData(
          file.name()
              + " is several archives joined into one file. Send each as a file of its own.");
    }
    long packed = Files.size(file.path());
    long total = 0;
    for (ZipArchiveEntry entry : entries) {
      total += entry.getSize();
      ExpansionLimit.check(file.name(), packed, total);
    }
    entries.sort(Comparator.comparing(ZipArchiveEntry::getName));
    return entries;
  }

  /** Whether it has all these entries, in any letter case, as a workbook's parts are named. */
  public boolean has(List<String> names) throws IOException {
    if (byName.isEmpty()) {
      entries().forEach(entry -> byName.put(entry.getName(), entry));
    }
    return byName.keySet().containsAll(names);
  }

  public InputStream open(String name) throws IOException {
    if (!has(List.of(name))) {
      throw new IOException("no entry " + name);
    }
    return open(requireNonNull(byName.get(name)));
  }

  /** The stream fails unless the entry has the size and the checksum that it states. */
  InputStream open(ZipArchiveEntry entry) throws IOException {
    if (!zip.canReadEntryData(entry)) {
      throw WeirException.badData(
          file.name()
              + " has a password or a rare compression method. Have it sent as an ordinary zip.");
    }
    return new CheckedInputStream(zip.getInputStream(entry), new CRC32()) {
      private long size;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int count = super.read(into, offset, length);
        size += Math.max(0, count);
        if (size > entry.getSize()
            || (count < 0
                && (size < entry.getSize() || getChecksum().getValue() != entry.getCrc()))) {
          throw new IOException("an entry has not the size or the checksum that it states");
        }
        return count;
      }
    };
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
