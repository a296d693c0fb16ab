@import dev.weir.core.Plural
@param SiteLinks site
@param LineageMap map
<div class="card lineage" tabindex="0" role="group" aria-label="How tables feed each other">
<svg viewBox="0 0 ${map.width} ${map.height}" style="width:${map.width}px;min-width:${map.width * 4 / 5}px">
<defs><marker id="arrow" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse"><path d="M0 0L8 4L0 8z"></path></marker></defs>
@for(var line : map.lines)<path class="${line.feeds() ? "feeds" : "checks"}" d="${line.path()}" marker-end="url(#arrow)"></path>@endfor
@for(var box : map.boxes)
!{var badge = Badge.of(box.table().condition());}
<a href="${site.table(box.table().table())}" class="${badge.style()}"><g transform="translate(${box.x()} ${box.y()})"><title>${box.table().table()}</title><rect width="${LineageMap.BOX_WIDTH}" height="${LineageMap.BOX_HEIGHT}" rx="9"></rect><circle cx="15" cy="16" r="4"></circle><text x="26" y="20">${box.label()}</text><text class="state" x="26" y="36">${badge.label()} · ${Plural.of(box.table().rows(), "row")}</text></g></a>
@endfor
</svg>
</div>
