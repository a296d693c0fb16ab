@import dev.weir.core.Plural
@param int count
@param String noun
@if(count > 0)<p class="muted">and ${Plural.of(count, "more " + noun)}</p>@endif
