package dev.weir.formats.xlsx;

import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.FileHead;
import dev.weir.core.input.Format;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import java.util.List;
import java.util.Set;

/** Declares the xlsx format. Its reader is apart, so that listing formats loads no library. */
public final class XlsxFormat implements Format {
  /** The start of Excel's old format and of a workbook with a password, which are both refused. */
  static final String OLD_SIGNATURE = "\u00d0\u00cf\u0011\u00e0";

  @Override
  public List<String> extensions() {
    return List.of("xlsx", "xlsm", "xls");
  }

  @Override
  public Set<String> optionKeys() {
    return Set.of("sheet", "header", "skip_rows", "totals", "notes", "merged_numbers");
  }

  @Override
  public Match match(FileHead head) {
    return head.start().startsWith(OLD_SIGNATURE) ? Match.SIGNATURE : Match.NONE;
  }

  @Override
  public String matchedExtension() {
    return "xls";
  }

  @Override
  public List<String> zipEntries() {
    return List.of("[Content_Types].xml", "xl/workbook.xml");
  }

  @Override
  public String filesName() {
    return "workbooks";
  }

  @Override
  public Records read(List<DataFile> files, ReadOptions options, EngineSession session) {
    return new XlsxReader(options, session).read(files);
  }
}
