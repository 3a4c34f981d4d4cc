<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="app_name">Tidecast</string>
    <string name="playback">Playback</string>
    <string name="playback_summary">Volume &amp; sleep timer</string>
    <string name="downloads">Downloads</string>
    <string name="appearance">Appearance</string>
    <string name="theme">Theme</string>
    <string name="light">Light</string>
    <string name="dark">Dark</string>
    <string name="covers">Show covers</string>
    <string name="about">About</string>
    <string name="skip_silence">Skip silence</string>
    <string name="skip_silence_summary">Don\'t play <b>long</b> pauses</string>
    <string name="boost">Volume boost</string>
    <string name="sleep_timer">Sleep timer</string>
    <string name="bedtime">Bedtime</string>
    <string name="shake">Shake to extend</string>
    <string name="mobile_data">Use mobile data for</string>
    <string name="episodes">Episodes</string>
    <string name="images">Images</string>
    <string name="proxy">Proxy server</string>
    <string name="clear_cache">Clear cache</string>
</resources>
