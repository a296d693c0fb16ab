package dev.weir.formats.xlsx;

import dev.weir.formats.archive.VerifiedZip;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.xml.stream.XMLStreamException;

/** Reads what a workbook holds beside its cells: the list of sheets, strings and styles. */
final class Workbook {
  /** The part is the file in the workbook that has the sheet's cells. */
  record Sheet(String name, boolean hidden, String part) {}

  final VerifiedZip zip;
  final List<Sheet> sheets = new ArrayList<>();
  final List<String> strings = new ArrayList<>();
  final List<CellFormatter.NumberStyle> styles = new ArrayList<>();
  final CellFormatter formatter;

  Workbook(VerifiedZip zip) throws IOException, XMLStreamException {
    this.zip = zip;
    String main = links("").getOrDefault("officeDocument", "xl/workbook.xml");
    Map<String, String> links = links(main);
    boolean from1904 = false;
    try (WorkbookPart xml = new WorkbookPart(zip, main)) {
      while (xml.next()) {
        if (xml.name().equals("workbookPr")) {
          from1904 |= Set.of("1", "true").contains(xml.attribute("date1904"));
        } else if (xml.name().equals("sheet")) {
          boolean hidden = Set.of("hidden", "veryHidden").contains(xml.attribute("state"));
          sheets.add(
              new Sheet(
                  xml.attribute("name"),
                  hidden,
                  links.getOrDefault("#" + xml.attribute("id"), "")));
        }
      }
    }
    formatter = new CellFormatter(from1904);
    readStrings(links.getOrDefault("sharedStrings", "xl/sharedStrings.xml"));
    readStyles(links.getOrDefault("styles", "xl/styles.xml"));
  }

  /** Returns the parts that one refers to, by {@code #id} and by the last word of their type. */
  private Map<String, String> links(String owner) throws IOException, XMLStreamException {
    String folder = owner.substring(0, owner.lastIndexOf('/') + 1);
    String list = folder + "_rels/" + owner.substring(folder.length()) + ".rels";
    Map<String, String> links = new HashMap<>();
    if (zip.has(List.of(list))) {
      try (WorkbookPart xml = new WorkbookPart(zip, list)) {
        while (xml.next()) {
          String target = xml.attribute("Target");
          String part = target.startsWith("/") ? target.substring(1) : folder + target;
          links.put("#" + xml.attribute("Id"), part);
          links.put(xml.attribute("Type").replaceFirst(".*/", ""), part);
        }
      }
    }
    return links;
  }

  private void readStrings(String part) throws IOException, XMLStreamException {
    if (zip.has(List.of(part))) {
      try (WorkbookPart xml = new WorkbookPart(zip, part)) {
        while (xml.next()) {
          if (xml.name().equals("si")) {
            strings.add(CellFormatter.unescape(xml.richText()));
          }
        }
      }
    }
  }

  private void readStyles(String part) throws IOException, XMLStreamException {
    if (!zip.has(List.of(part))) {
      return;
    }
    Map<String, String> codes = new HashMap<>();
    Map<String, CellFormatter.NumberStyle> byId = new HashMap<>();
    try (WorkbookPart xml = new WorkbookPart(zip, part)) {
      while (xml.next()) {
        if (xml.name().equals("numFmts")) {
          for (; xml.nextChild(); xml.skip()) {
            codes.put(xml.attribute("numFmtId"), xml.attribute("formatCode"));
          }
        } else if (xml.name().equals("cellXfs")) {
          for (; xml.nextChild(); xml.skip()) {
            String id = xml.attribute("numFmtId");
            styles.add(
                byId.computeIfAbsent(
                    id,
                    unused ->
                        CellFormatter.NumberStyle.of(
                            id.isEmpty() ? 0 : Integer.parseInt(id), codes.get(id))));
          }
        }
      }
    }
  }
}
