@param SiteLinks site
@param String table
@if(site.table(table) == null)<b>${table}</b>@else<a href="${site.table(table)}">${table}</a>@endif