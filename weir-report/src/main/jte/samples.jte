@import dev.weir.core.Plural
@import dev.weir.core.result.Sample
@import java.util.List
@param List<Sample> samples
@param boolean expanded
!{var shown = DisplayText.firstRows(samples);}
!{var columns = DisplayText.columns(shown, Sample::values);}
!{var hasFiles = shown.stream().anyMatch(sample -> sample.file() != null);}
!{var hasLines = shown.stream().anyMatch(sample -> sample.line() != null);}
!{var hasReasons = shown.stream().anyMatch(sample -> sample.reason() != null);}
<details open="${expanded}"><summary>${Plural.of(shown.size(), "example")}</summary>
<div class="data samples" tabindex="0" role="group" aria-label="Examples">
<table>
<thead><tr>
@if(hasFiles)<th scope="col">File</th>@endif
@if(hasLines)<th scope="col" class="number">Line</th>@endif
@for(var column : columns)<th scope="col">${DisplayText.value(column)}</th>@endfor
@if(hasReasons)<th scope="col">Why</th>@endif
</tr></thead>
<tbody>
@for(var sample : shown)
<tr>
@if(hasFiles)<td>${sample.file()}</td>@endif
@if(hasLines)<td class="number muted">${sample.line()}</td>@endif
@template.cells(columns, sample.values())
@if(hasReasons)<td>@if(sample.reason() != null)${DisplayText.prose(sample.reason())}@endif</td>@endif
</tr>
@endfor
</tbody>
</table>
</div>
</details>
