@import dev.weir.core.result.Advice
@param Advice advice
@if(!advice.isEmpty())
<p class="next"><b>Next step.</b> ${DisplayText.prose(advice.text())}</p>
@for(var command : advice.commands())@template.command(command.purpose(), command.line())@endfor
@endif
