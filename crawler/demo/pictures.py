"""Product photographs, drawn as SVG."""


def phone(number: int, view: str) -> str:
    hue = number * 47 % 360
    if view == "front":
        details = f"""<rect x="136" y="56" width="128" height="288" rx="19" fill="url(#screen)"/>
<circle cx="200" cy="{170 + number % 5 * 20}" r="44" fill="#fff" opacity=".25"/>
<rect x="182" y="64" width="36" height="9" rx="4.5" fill="#1c1f26"/>"""
    else:
        details = f"""<rect x="133" y="53" width="134" height="294" rx="22" fill="hsl({hue} 35% 58%)"/>
<rect x="144" y="64" width="42" height="76" rx="16" fill="hsl({hue} 35% 44%)"/>
<circle cx="165" cy="85" r="13" fill="#1c1f26"/><circle cx="165" cy="119" r="13" fill="#1c1f26"/>"""
    return f"""<svg xmlns="http://www.w3.org/2000/svg" width="400" height="400" viewBox="0 0 400 400">
<linearGradient id="screen" x2="1" y2="1">
<stop stop-color="hsl({hue} 75% 65%)"/><stop offset="1" stop-color="hsl({hue + 60} 65% 40%)"/>
</linearGradient>
<rect width="400" height="400" fill="hsl({hue} 35% 95%)"/>
<rect x="130" y="50" width="140" height="300" rx="25" fill="#1c1f26"/>
{details}
</svg>
"""
