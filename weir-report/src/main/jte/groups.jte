@import dev.weir.core.Plural
@import dev.weir.core.result.GroupResult
@import java.util.List
@param List<GroupResult> groups
@param boolean expanded
!{var shown = DisplayText.firstRows(groups);}
!{var columns = DisplayText.columns(shown, GroupResult::key);}
!{var hasRows = shown.stream().anyMatch(group -> group.rows() != null);}
!{var hasObserved = shown.stream().anyMatch(group -> group.observed() != null);}
<details open="${expanded}"><summary>${Plural.of(groups.size(), "group")}</summary>
<div class="data groups" tabindex="0" role="group" aria-label="Groups">
<table>
<thead><tr>
@for(var column : columns)<th scope="col">${DisplayText.value(column)}</th>@endfor
<th scope="col">Result</th>
@if(hasRows)<th scope="col" class="number">Failing rows</th>@endif
@if(hasObserved)<th scope="col">Observed</th>@endif
</tr></thead>
<tbody>
@for(var group : shown)
<tr>
@template.cells(columns, group.key())
<td>@if(group.passed())Passed@else<b>Failed</b>@endif</td>
@if(hasRows)<td class="number">@if(group.rows() != null)${Plural.number(group.rows().failed())} of ${Plural.number(group.rows().judged())}@endif</td>@endif
@if(hasObserved)<td>@template.value(DisplayValue.of(group.observed()))</td>@endif
</tr>
@endfor
</tbody>
</table>
</div>
@template.more(groups.size() - shown.size(), "group")
</details>
