package dev.weir.formats.archive;

import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.source.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** A zip file that is within the limits, and whose entries are verified as they are read. */
public final class Zip implements AutoCloseable {
  private static final int MOST_ENTRIES = 5_000;

  private final DataFile file;
  private final ZipFile zip;

  public Zip(DataFile file) throws IOException {
    this.file = file;
    zip = ZipFile.builder().setPath(file.path()).get();
  }

  /** All but the folders, by name. */
  List<ZipArchiveEntry> entries() throws IOException {
    List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
    entries.removeIf(ZipArchiveEntry::isDirectory);
    if (entries.size() > MOST_ENTRIES) {
      throw WeirException.badData(
          file.name()
              + " holds "
              + Plural.of(entries.size(), "file")
              + ", and the limit is "
              + Plural.number(MOST_ENTRIES)
              + ". Send them in several archives.");
    }
    long packed = Files.size(file.path());
    long total = 0;
    for (ZipArchiveEntry entry : entries) {
      total += entry.getSize();
      Expansion.check(file.name(), packed, total);
    }
    entries.sort(Comparator.comparing(ZipArchiveEntry::getName));
    return entries;
  }

  boolean isWorkbook() {
    return has("[Content_Types].xml") && has("xl/workbook.xml");
  }

  public boolean has(String name) {
    return zip.getEntry(name) != null;
  }

  public InputStream open(String name) throws IOException {
    if (!has(name)) {
      throw new IOException("no entry " + name);
    }
    return zip.getInputStream(zip.getEntry(name));
  }

  /** Reads every entry, for a library that would apply neither checksums nor limits. */
  public void verify() throws IOException {
    for (ZipArchiveEntry entry : entries()) {
      extract(entry, null);
    }
  }

  void extract(ZipArchiveEntry entry, @Nullable Path target) throws IOException {
    if (!zip.canReadEntryData(entry)) {
      throw WeirException.badData(
          file.name()
              + " has a password or a rare compression method. Have it sent as an ordinary zip.");
    }
    try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
      long size =
          Expansion.copy(
              in,
              target,
              bytes -> {
                if (bytes > entry.getSize()) {
                  throw new IOException("an entry is longer than it says");
                }
              });
      if (size != entry.getSize() || in.getChecksum().getValue() != entry.getCrc()) {
        throw new IOException("an entry fails its checksum");
      }
    }
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
