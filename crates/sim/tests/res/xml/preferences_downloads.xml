<?xml version="1.0" encoding="utf-8"?>
<PreferenceScreen xmlns:android="http://schemas.android.com/apk/res/android">
    <MultiSelectListPreference android:title="@string/mobile_data" android:entries="@array/mobile_data" />
    <EditTextPreference android:title="@string/proxy" android:inputType="textUri" />
    <Preference android:title="@string/clear_cache" />
</PreferenceScreen>
