package dev.weir.lake.catalog.log;

import dev.weir.core.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The log's files at one moment, and what their names tell.
 *
 * @param head the last entry that a command noted as it ended, unless that note is lost. A command
 *     that was killed leaves later entries.
 */
public record LogListing(List<LogFile> files, Optional<LogPosition> head) {
  private static final int FEWEST_FILES = 64;
  private static final int MOST_FILES = 500;

  private static final Comparator<LogFile> BY_END =
      Comparator.comparingLong((LogFile file) -> file.last().entry()).thenComparing(LogFile::hash);

  /** Returns the newest checkpoint, and the files that follow it without a gap. */
  public List<LogFile> chain() {
    List<LogFile> chain = new ArrayList<>();
    files.stream().filter(LogFile::isCheckpoint).max(BY_END).ifPresent(chain::add);
    if (!chain.isEmpty()) {
      for (LogFile file : files.stream().sorted(BY_END).toList()) {
        long reached = chain.get(chain.size() - 1).last().entry();
        // Files overlap if an upload that seemed to fail was made again with more entries.
        if (file.first() <= reached + 1 && file.last().entry() > reached) {
          chain.add(file);
        }
      }
    }
    return chain;
  }

  /** Returns the last entry that the log is known to have had. */
  public LogPosition end() {
    LogPosition named = files.stream().max(BY_END).map(LogFile::last).orElse(LogPosition.START);
    return head.filter(noted -> noted.entry() > named.entry()).orElse(named);
  }

  /** Says which files are missing, if the chain does not reach the end. */
  public Optional<LogDamageException> gap() {
    List<LogFile> chain = chain();
    if (chain.isEmpty()) {
      String problem = files.isEmpty() ? "is missing or empty" : "has lost its checkpoint";
      return Optional.of(new LogDamageException(LogFolder.NAME, problem));
    }
    long reached = chain.get(chain.size() - 1).last().entry();
    long next =
        files.stream()
            .mapToLong(LogFile::first)
            .filter(first -> first > reached)
            .min()
            .orElse(end().entry() + 1);
    return reached == end().entry()
        ? Optional.empty()
        : Optional.of(LogFolder.lacks(reached + 1, next - 1));
  }

  /** Returns the files whose entries are all in the newest checkpoint. */
  public List<LogFile> obsolete() {
    LogFile checkpoint = chain().stream().findFirst().orElse(null);
    return checkpoint == null
        ? List.of()
        : Lists.filter(
            files,
            file ->
                file.last().entry() < checkpoint.last().entry()
                    || (file.last().equals(checkpoint.last()) && !file.isCheckpoint()));
  }

  /**
   * A checkpoint is due once the later files are as large as the last one. Its cost then follows
   * what was changed, and not the size of the catalog.
   */
  public boolean isCheckpointDue() {
    if (files.size() <= FEWEST_FILES) {
      return false;
    }
    long all = bytes();
    long checkpoint = files.stream().filter(LogFile::isCheckpoint).mapToLong(LogFile::bytes).sum();
    return files.size() > MOST_FILES || all >= 2 * checkpoint;
  }

  public long bytes() {
    return files.stream().mapToLong(LogFile::bytes).sum();
  }

  public LogListing with(LogFile file) {
    return new LogListing(Stream.concat(files.stream(), Stream.of(file)).distinct().toList(), head);
  }

  public LogListing without(List<LogFile> gone) {
    Set<LogFile> left = Set.copyOf(gone);
    return new LogListing(Lists.filter(files, file -> !left.contains(file)), head);
  }
}
