// Chart.js, which the page holds ahead of our scripts.
declare const Chart: any;
