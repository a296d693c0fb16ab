@import java.util.List
@param SiteLinks site
@param List<String> tables
@for(int at = 0; at < tables.size(); at++)${at == 0 ? "" : ", "}@template.link(site, tables.get(at))@endfor