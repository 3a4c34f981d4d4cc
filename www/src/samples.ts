// The screens in `public/samples`. Their apps are invented.

export interface Sample {
  title: string;
  about: string;
  dump: string;
  picture?: string;
  task: string;
}

export const samples: [Sample, ...Sample[]] = [
  {
    title: "Settings",
    about: "A uiautomator dump with its screenshot",
    dump: "settings.xml",
    picture: "settings.png",
    task: "open the Wi-Fi settings",
  },
  {
    title: "Basket",
    about: "An Appium page source with its screenshot",
    dump: "basket.xml",
    picture: "basket.png",
    task: "share my basket",
  },
  {
    title: "Trains",
    about: "A Japanese app, copied from a terminal, without a screenshot",
    dump: "trains.txt",
    task: "時刻表を開く",
  },
];
