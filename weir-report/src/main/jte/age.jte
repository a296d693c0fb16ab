@param String iso
<time class="age" datetime="${iso}" title="${DisplayText.time(iso)}">${DisplayText.time(iso)}</time>