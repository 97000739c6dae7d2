# This image has not been built or run by its authors.
FROM python:3.12-slim
WORKDIR /app
COPY requirements/base.txt .
RUN pip install --no-cache-dir -r base.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . && useradd copydesk && install -d -o copydesk /data
# An empty line in an --env-file blanks what ENV sets. Copydesk then takes the value from this file.
RUN printf 'COPYDESK_DATA_DIR=/data\nPORT=8080\n' > .env
USER copydesk
ENV COPYDESK_DATA_DIR=/data PORT=8080
EXPOSE 8080
CMD ["copydesk", "serve"]
