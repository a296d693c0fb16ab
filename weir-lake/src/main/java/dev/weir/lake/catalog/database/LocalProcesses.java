package dev.weir.lake.catalog.database;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tells whether a process has died, if it ran on this machine where this process can see it. */
final class LocalProcesses {
  /** This is equal for processes that see each other's ids, and empty where that is unknown. */
  static final String HERE = identify();

  private LocalProcesses() {}

  static boolean hasDied(String machine, long process) {
    return isHere(machine) && ProcessHandle.of(process).isEmpty();
  }

  static boolean isHere(String machine) {
    return !HERE.isEmpty() && HERE.equals(machine);
  }

  /** Containers share a kernel but not process ids, and users may be hidden from each other. */
  private static String identify() {
    try {
      return String.join(
          " ",
          Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip(),
          Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString(),
          System.getProperty("user.name"));
    } catch (IOException notLinux) {
      return "";
    }
  }
}
