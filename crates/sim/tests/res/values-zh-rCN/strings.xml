<?xml version="1.0" encoding="utf-8"?>
<resources>
    <string name="app_name">潮汐播客</string>
    <string name="playback">播放</string>
    <string name="playback_summary">音量和睡眠定时器</string>
    <string name="downloads">下载</string>
    <string name="appearance">外观</string>
    <string name="theme">主题</string>
    <string name="light">浅色</string>
    <string name="dark">深色</string>
    <string name="covers">显示封面</string>
    <string name="about">关于</string>
    <string name="skip_silence">跳过静音</string>
    <string name="skip_silence_summary">不播放较长的停顿</string>
    <string name="boost">音量增强</string>
    <string name="sleep_timer">睡眠定时器</string>
    <string name="bedtime">就寝时间</string>
    <string name="mobile_data">使用移动数据</string>
    <string name="episodes">单集</string>
    <string name="images">图片</string>
    <string name="proxy">代理服务器</string>
    <string name="clear_cache">清除缓存</string>
</resources>
